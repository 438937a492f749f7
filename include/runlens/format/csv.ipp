#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/detail/quoting.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace runlens {
namespace detail {

inline void append_csv_text(std::string& out, std::string_view raw) {
    auto const needs_no_quotes = [](unsigned char c) {
        return (c == ',' ? 0 : 1) & (c == '"' ? 0 : 1) & (c == '\r' ? 0 : 1) & (c == '\n' ? 0 : 1);
    };
    auto const defused = defuse_controls(raw, U"\t\r\n");
    std::string_view text = defused;
    bool const is_quoted = plain_prefix(text, needs_no_quotes) < text.size();
    out += is_quoted ? "\"" : "";
    out += !text.empty() && contains("=+-@\t\r", text.substr(0, 1)) ? "'" : "";
    for (auto quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
        out.append(text.substr(0, quote + 1)) += '"';
        text.remove_prefix(quote + 1);
    }
    out.append(text).append(is_quoted ? "\"" : "");
}

inline void append_csv_cell(std::string& out, boost::json::value const& cell) {
    if (cell.is_string()) {
        append_csv_text(out, cell.get_string());
    } else if (cell.is_structured()) {
        append_csv_text(out, cell_text(cell));
    } else {
        append_scalar(out, cell);
    }
}

} // namespace detail

RUNLENS_INLINE std::string to_csv(table const& data) {
    std::string out;
    char const* separator = "";
    for (auto const& name : data.columns) {
        out += std::exchange(separator, ",");
        detail::append_csv_text(out, name);
    }
    out += '\n';
    for (auto const& row : data.rows) {
        separator = "";
        for (auto const& cell : row) {
            out += std::exchange(separator, ",");
            detail::append_csv_cell(out, cell);
        }
        // Readers skip a blank line, which would lose the row.
        out += row.size() == 1 && detail::cell_text(row[0]).empty() ? "\"\"\n" : "\n";
    }
    return out;
}

} // namespace runlens
