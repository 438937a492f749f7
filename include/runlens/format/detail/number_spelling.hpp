#pragma once

// A number keeps the text that it was typed as, wherever the format reads that text alike.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Empty for any other value, and for a number that came from no text.
inline std::string_view typed_number(node_ref node) {
    return node.notes != nullptr && node.value->is_number() ? node.notes->spelling
                                                            : std::string_view{};
}

/// Whether it is an integer beyond 64 bits, which the tree holds as a double.
inline bool is_long_integer(node_ref node) {
    return node.value->is_double() && node.notes != nullptr &&
           node.notes->spelled != spelling_kind::tagged_real &&
           consists_of(without_sign(typed_number(node)), "0123456789_");
}

inline bool is_json_number(std::string_view text) {
    auto const take_digits = [&text] {
        auto const digits = leading_digits(text);
        text.remove_prefix(digits.size());
        return digits;
    };
    text.remove_prefix(text.starts_with('-') ? 1 : 0);
    auto const whole = take_digits();
    bool is_sound = whole == "0" || (!whole.empty() && !whole.starts_with('0'));
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        is_sound = !take_digits().empty() && is_sound;
    }
    if (starts_with_any_of(text, {"e", "E"})) {
        text = without_sign(text.substr(1));
        is_sound = !take_digits().empty() && is_sound;
    }
    return is_sound && text.empty();
}

/// The typed digits, less the `+` and `_` that JSON lacks.
inline std::optional<std::string> json_spelling(node_ref node) {
    auto const typed = typed_number(node);
    auto const text = without_underscores(typed.substr(typed.starts_with('+') ? 1 : 0));
    bool const keeps_type =
        !node.value->is_double() || is_long_integer(node) || contains_any_of(text, {".", "e", "E"});
    return is_json_number(text) && keeps_type ? std::optional{text} : std::nullopt;
}

/// TOML has JSON's numbers, a `+`, other bases without a sign, and `_` between digits.
inline std::optional<std::string> toml_spelling(node_ref node) {
    auto const typed = typed_number(node);
    bool const has_base = starts_with_any_of(typed, {"0x", "0o", "0b"});
    auto const digits = typed.substr(has_base ? 2 : 0);
    auto const is_digit_at = [&](std::size_t at) {
        return at < digits.size() && (has_base ? digits[at] != '_' : is_digit(digits[at]));
    };
    auto plain = json_spelling(node);
    for (std::size_t at = 0; at < digits.size(); ++at) {
        if (digits[at] == '_' && (at == 0 || !is_digit_at(at - 1) || !is_digit_at(at + 1))) {
            return plain;
        }
    }
    return has_base || plain ? std::optional{std::string{typed}} : std::nullopt;
}

/// PyYAML takes a real such as `1e-5` for a string. One from a YAML file stays so. One that was a
/// number to every reader of its file gets a tag, and one from an override is left to be respelled.
inline std::optional<std::string> yaml_spelling(node_ref node) {
    std::string const typed{typed_number(node)};
    if (typed.empty() || node.notes->spelled == spelling_kind::tagged_real) {
        return typed.empty() ? std::nullopt : std::optional{"!!float " + typed};
    }
    auto const spelled = node.notes->spelled;
    if (spelled == spelling_kind::plain_yaml) {
        return typed;
    }
    if (plain_scalar_value(typed) != *node.value || contains(typed, "0o")) {
        return std::nullopt;
    }
    if (!node.value->is_double() || is_long_integer(node) || pyyaml_reads_real(typed)) {
        return typed;
    }
    return spelled == spelling_kind::json_or_toml ? std::optional{"!!float " + typed}
                                                  : std::nullopt;
}

} // namespace runlens::detail
