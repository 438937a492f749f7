#pragma once

// A document as JSON, with its numbers as they were typed.

#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/number_spelling.hpp>
#include <runlens/format/detail/quoting.hpp>
#include <runlens/format/detail/scalar_text.hpp>

#include <cmath>
#include <cstddef>
#include <string>

namespace runlens::detail {

/// Whether JSON has no number for it.
inline bool is_beyond_json(node_ref node) {
    return node.value->is_double() && !std::isfinite(node.value->get_double()) &&
           !json_spelling(node);
}

/// NaN and infinity are written as Python does if somebody typed them, and else as null.
inline std::string json_scalar_text(node_ref node) {
    auto const& value = *node.value;
    if (value.is_string()) {
        std::string quoted;
        append_quoted(quoted, value.get_string());
        return quoted;
    }
    if (!is_beyond_json(node)) {
        return value.is_null() ? "null" : json_spelling(node).value_or(scalar_text(value));
    }
    if (typed_number(node).empty()) {
        return "null";
    }
    if (std::isnan(value.get_double())) {
        return "NaN";
    }
    return value.get_double() > 0 ? "Infinity" : "-Infinity";
}

/// `line_break` leads to the node's indentation. If it is empty, all goes on one line.
inline void append_json(std::string& out, node_ref node, std::string const& line_break) {
    if (!node.value->is_structured()) {
        out += json_scalar_text(node);
        return;
    }
    bool const is_object = node.value->is_object();
    auto const deeper = line_break.empty() ? "" : line_break + "  ";
    out += is_object ? '{' : '[';
    for (std::size_t i = 0; i < child_count(*node.value); ++i) {
        if (i > 0) {
            out += line_break.empty() ? ", " : ",";
        }
        out += deeper;
        if (is_object) {
            append_quoted(out, key_at(*node.value, i));
            out += ": ";
        }
        append_json(out, child_at(node, i), deeper);
    }
    out += child_count(*node.value) > 0 ? line_break : "";
    out += is_object ? '}' : ']';
}

} // namespace runlens::detail
