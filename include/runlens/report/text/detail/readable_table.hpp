#pragma once

// Any table with readable units, which it tells from the names of the columns.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/table.hpp>
#include <runlens/format/units.hpp>
#include <runlens/report/text/detail/text_parts.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

inline std::string readable_cell(std::string_view column, boost::json::value const& cell) {
    if (cell.is_null()) {
        return "-";
    }
    if (cell.is_bool()) {
        return cell.get_bool() ? "yes" : "no";
    }
    if (auto const* const items = cell.if_array()) {
        std::vector<std::string> names;
        for (auto const& item : *items) {
            names.push_back(cell_text(item));
        }
        return printable(joined(names, ", "));
    }
    if (!cell.is_number()) {
        return printable(cell_text(cell));
    }
    auto const number = cell.to_number<double>();
    if (column.ends_with("_ns")) {
        return format_duration(number);
    }
    if (column.ends_with("bytes")) {
        return format_bytes(number);
    }
    if (column.ends_with("share")) {
        return format_percent(number);
    }
    if (column == "against_median") {
        return fmt::format("{:+.1f}%", number * 100);
    }
    return cell.is_double() ? fmt::format("{:.4g}", number) : scalar_text(cell);
}

/// The most of a name that the last column of a table shows.
inline constexpr std::size_t last_column_width = 120;

/// Text is cut to `width`, or further on in the last column. A line below the table names the
/// columns that are left out, which are those with no value.
inline std::string readable_text(table const& data, std::size_t width) {
    std::vector<text_row> lines(data.rows.size() + 1);
    std::string alignment;
    std::vector<std::string> empty_columns;
    for (std::size_t column = 0; column < data.columns.size(); ++column) {
        auto const any = [&](auto test) {
            return std::any_of(data.rows.begin(), data.rows.end(),
                               [&](auto const& row) { return test(row[column]); });
        };
        auto const& name = data.columns[column];
        auto title = printable(name.ends_with("_ns") ? name.substr(0, name.rfind('_')) : name);
        if (!any([](auto const& cell) { return !cell.is_null(); })) {
            empty_columns.push_back(std::move(title));
            continue;
        }
        alignment += any([](auto const& cell) { return cell.is_number(); }) ? '>' : '<';
        lines.front().push_back(std::move(title));
        for (std::size_t row = 0; row < data.rows.size(); ++row) {
            auto const text = readable_cell(name, data.rows[row][column]);
            lines[row + 1].push_back(
                fit(text, column + 1 < data.columns.size() ? width : last_column_width));
        }
    }
    auto const text = align_columns(lines, alignment);
    return empty_columns.empty() || data.rows.empty()
               ? text
               : text + "(no values, so not shown: " + joined(empty_columns, ", ") + ")\n";
}

} // namespace runlens::detail
