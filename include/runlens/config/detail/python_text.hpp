#pragma once

// Values as Python prints them, which is how OmegaConf puts them into text.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

inline std::string python_quoted(std::string_view text) {
    char const quote = contains(text, "'") && !contains(text, "\"") ? '"' : '\'';
    constexpr std::string_view named_controls = "\n\r\t";
    constexpr std::string_view control_names = "nrt";
    std::string out(1, quote);
    for (char const c : text) {
        auto const byte = static_cast<unsigned char>(c);
        if (auto const named = named_controls.find(c); named != std::string_view::npos) {
            out += {'\\', control_names[named]};
        } else if (byte < ' ' || c == '\x7f') {
            out += "\\x" + to_hex(byte, 2);
        } else if (c == quote || c == '\\') {
            out += {'\\', c};
        } else {
            out += c;
        }
    }
    return out + quote;
}

/// OmegaConf reads YAML 1.1, in which `yes` and `off` are booleans too.
inline std::optional<bool> python_truth(node_ref node) {
    if (node.value->is_bool()) {
        return node.value->get_bool();
    }
    bool const is_ambiguous =
        node.notes != nullptr && node.notes->spelled == spelling_kind::ambiguous_yaml;
    return is_ambiguous ? old_yaml_boolean(node.notes->spelling) : std::nullopt;
}

/// Python's `repr`.
inline std::string python_literal(node_ref node) {
    auto const& value = *node.value;
    if (auto const truth = python_truth(node)) {
        return *truth ? "True" : "False";
    }
    if (value.is_string()) {
        return python_quoted(value.get_string());
    }
    if (!value.is_structured()) {
        return value.is_null() ? "None" : scalar_text(value);
    }
    std::string out = value.is_object() ? "{" : "[";
    for (std::size_t i = 0; i < child_count(value); ++i) {
        auto const child = child_at(node, i);
        out += i == 0 ? "" : ", ";
        if (value.is_object()) {
            auto const key = key_at(value, i);
            bool const is_typed = child.notes != nullptr && child.notes->plain_key;
            auto const typed = is_typed ? plain_scalar(key) : document{string_value(key)};
            out += python_literal(root_of(typed)) + ": ";
        }
        out += python_literal(child);
    }
    return out + (value.is_object() ? '}' : ']');
}

/// Python's `str`, which leaves a string by itself without quotes.
inline std::string python_text(node_ref node) {
    return node.value->is_string() && !python_truth(node) ? scalar_text(*node.value)
                                                          : python_literal(node);
}

} // namespace runlens::detail
