#pragma once

// Any table with readable units, which the names of its columns tell.

#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/table.hpp>
#include <runlens/report/detail/cells.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline section_cell reflected_cell(std::string_view column, boost::json::value const& cell) {
    if (cell.is_null()) {
        return {unknown_figure};
    }
    if (cell.is_bool()) {
        return {cell.get_bool() ? "yes" : "no"};
    }
    if (auto const* const items = cell.if_array()) {
        std::vector<std::string> names;
        for (auto const& item : *items) {
            names.push_back(cell_text(item));
        }
        return {joined(names)};
    }
    if (!cell.is_number()) {
        return {cell_text(cell)};
    }
    auto const number = cell.to_number<double>();
    if (column.ends_with("_ns")) {
        return duration_cell(number);
    }
    if (column.ends_with("bytes")) {
        return bytes_cell(number);
    }
    if (column.ends_with("share")) {
        return percent_cell(number);
    }
    if (column == "against_median") {
        return {fmt::format("{:+.1f}%", number * 100), number};
    }
    return {cell.is_double() ? fmt::format("{:.4g}", number) : scalar_text(cell), number};
}

/// The most of a name that text shows, in the last column of a table and in any other.
inline constexpr std::size_t last_column_width = 120;
inline constexpr std::size_t inner_column_width = 60;

inline section_table reflected_table(table const& data, std::size_t most_rows = all_rows,
                                     std::size_t last_width = last_column_width) {
    std::vector<section_column> columns;
    for (std::size_t i = 0; i < data.columns.size(); ++i) {
        auto const& name = data.columns[i];
        bool const has_figures =
            std::ranges::any_of(data.rows, [&](auto const& row) { return row[i].is_number(); });
        columns.push_back({name.ends_with("_ns") ? name.substr(0, name.rfind('_')) : name,
                           has_figures ? column_kind::figure : column_kind::name,
                           i + 1 < data.columns.size() ? inner_column_width : last_width});
    }
    auto const cells_of = [&](boost::json::array const& row) {
        cells line;
        line.reserve(data.columns.size());
        for (std::size_t i = 0; i < data.columns.size(); ++i) {
            line.push_back(reflected_cell(data.columns[i], row[i]));
        }
        return line;
    };
    return table_of(std::move(columns), data.rows, cells_of, most_rows);
}

/// Adds the table less its columns with no value, and a line that names those.
inline void add_known_columns(section& part, section_table data) {
    auto const dropped = drop_unknown_columns(data);
    add_table(part, std::move(data));
    add_paragraph(part,
                  dropped.empty() ? "" : "(no values, so not shown: " + joined(dropped) + ")");
}

} // namespace runlens::detail
