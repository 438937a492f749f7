#pragma once

// toml++ sorts keys when it writes, and does not compile under nvcc, so runlens writes TOML itself.
// Null members are passed over; format_losses.hpp reports them and refuses the rest.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/number_spelling.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace runlens::detail {

inline std::string toml_key(std::string const& prefix, std::string_view key) {
    auto const is_bare = [](char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; };
    auto out = prefix.empty() ? prefix : prefix + '.';
    if (!key.empty() && std::all_of(key.begin(), key.end(), is_bare)) {
        return out.append(key);
    }
    append_quoted(out, key);
    return out;
}

inline void append_inline_toml(std::string& out, node_ref node) {
    auto const& value = *node.value;
    if (node.notes != nullptr && node.notes->spelled == spelling_kind::toml_date) {
        out += node.notes->spelling;
    } else if (auto const number = toml_spelling(node)) {
        out += *number;
    } else if (value.is_string()) {
        append_quoted(out, value.get_string());
    } else if (!value.is_structured()) {
        out += value.is_double() ? pointed_text(value.get_double()) : scalar_text(value);
    } else {
        out += value.is_object() ? '{' : '[';
        char const* separator = "";
        for (std::size_t i = 0; i < child_count(value); ++i) {
            if (auto const child = child_at(node, i); !child.value->is_null()) {
                out += std::exchange(separator, ", ");
                if (value.is_object()) {
                    out += toml_key({}, key_at(value, i)) + " = ";
                }
                append_inline_toml(out, child);
            }
        }
        out += value.is_object() ? '}' : ']';
    }
}

inline void append_dotted_toml(std::string& out, std::string const& key, node_ref node) {
    auto const size_before = out.size();
    for (std::size_t i = 0; node.value->is_object() && i < child_count(*node.value); ++i) {
        append_dotted_toml(out, toml_key(key, key_at(*node.value, i)), child_at(node, i));
    }
    if (out.size() == size_before && !node.value->is_null()) {
        out += key + " = ";
        append_inline_toml(out, node);
        out += '\n';
    }
}

inline bool can_be_toml_section(boost::json::value const& value) {
    auto const* const items = value.if_array();
    return value.is_object() || (items != nullptr && !items->empty() &&
                                 std::all_of(items->begin(), items->end(),
                                             [](auto const& item) { return item.is_object(); }));
}

/// A `[section]` must follow all of its parent's plain keys. To keep the order, a table that comes
/// before one of those is written with dotted keys instead.
inline void append_toml_table(std::string& out, std::string const& path, node_ref table) {
    auto const count = child_count(*table.value);
    auto first_section = count;
    for (; first_section > 0; --first_section) {
        auto const& value = *child_at(table, first_section - 1).value;
        if (!value.is_null() && !can_be_toml_section(value)) {
            break;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        auto const key = key_at(*table.value, i);
        auto const child = child_at(table, i);
        if (i < first_section) {
            append_dotted_toml(out, toml_key({}, key), child);
            continue;
        }
        auto const name = toml_key(path, key);
        auto const add_section = [&](std::string const& header, node_ref section) {
            out += (out.empty() ? "" : "\n") + header + '\n';
            append_toml_table(out, name, section);
        };
        if (child.value->is_object()) {
            add_section('[' + name + ']', child);
        }
        for (std::size_t item = 0; child.value->is_array() && item < child_count(*child.value);
             ++item) {
            add_section("[[" + name + "]]", child_at(child, item));
        }
    }
}

/// The root must be an object.
inline std::string write_toml(node_ref root) {
    std::string out;
    append_toml_table(out, {}, root);
    return out;
}

} // namespace runlens::detail
