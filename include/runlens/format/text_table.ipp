#pragma once

#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/text_table.hpp>

#include <algorithm>
#include <cstddef>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::string to_text(table const& data) {
    std::vector<detail::text_row> lines(1);
    for (auto const& name : data.columns) {
        lines.back().push_back(printable(name));
    }
    std::string alignment(data.columns.size(), '>');
    for (auto const& row : data.rows) {
        auto& line = lines.emplace_back();
        for (std::size_t i = 0; i < std::min(row.size(), alignment.size()); ++i) {
            line.push_back(row[i].is_null() ? "-" : printable(detail::cell_text(row[i])));
            if (!row[i].is_null() && !row[i].is_number()) {
                alignment[i] = '<';
            }
        }
    }
    return detail::align_columns(lines, alignment);
}

RUNLENS_INLINE std::string to_field_list(table const& data) {
    std::vector<detail::text_row> lines;
    for (auto const& row : data.rows) {
        if (!lines.empty()) {
            lines.emplace_back();
        }
        for (std::size_t i = 0; i < std::min(row.size(), data.columns.size()); ++i) {
            auto const* const items = row[i].if_array();
            auto name = printable(data.columns[i]);
            if (items == nullptr || (!items->empty() && !items->front().is_string())) {
                lines.push_back(
                    {name, row[i].is_null() ? "unknown" : printable(detail::cell_text(row[i]))});
                continue;
            }
            for (auto const& item : *items) {
                lines.push_back({std::exchange(name, {}), printable(detail::cell_text(item))});
            }
        }
    }
    return detail::align_columns(lines, "<<");
}

RUNLENS_INLINE std::ostream& operator<<(std::ostream& out, table const& data) {
    return out << to_text(data);
}

} // namespace runlens
