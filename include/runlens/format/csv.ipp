#pragma once

#include <runlens/format/csv.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/detail/quoting.hpp>

#include <string>
#include <string_view>
#include <utility>

namespace runlens {
namespace detail {

inline std::string csv_field(std::string_view raw, bool is_number) {
    auto text = defuse_controls(raw, U"\t\r\n");
    if (!is_number && text.find_first_of("=+-@\t\r") == 0) {
        text.insert(0, "'");
    }
    if (text.find_first_of(",\"\r\n") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (char const c : text) {
        quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
}

} // namespace detail

RUNLENS_INLINE std::string to_csv(table const& data) {
    std::string out;
    char const* separator = "";
    for (auto const& name : data.columns) {
        out += std::exchange(separator, ",") + detail::csv_field(name, false);
    }
    out += '\n';
    for (auto const& row : data.rows) {
        separator = "";
        for (auto const& cell : row) {
            out += std::exchange(separator, ",");
            out += detail::csv_field(detail::cell_text(cell), cell.is_number());
        }
        // Readers skip a blank line, which would lose the row.
        out += row.size() == 1 && detail::cell_text(row[0]).empty() ? "\"\"\n" : "\n";
    }
    return out;
}

} // namespace runlens
