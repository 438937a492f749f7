#pragma once

// The cells and columns that tables are made of, and what every renderer needs of them.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/units.hpp>
#include <runlens/report/section.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline constexpr std::size_t all_rows = std::numeric_limits<std::size_t>::max();
inline constexpr char const* unknown_figure = "-";

inline section_column words_column(std::string title) {
    return {std::move(title), column_kind::words};
}

inline section_column name_column(std::string title, std::size_t width = 64) {
    return {std::move(title), column_kind::name, width};
}

inline section_column bar_column(std::size_t width = 28) {
    return {"", column_kind::bar, width};
}

/// A figure in any unit, which may be unknown.
struct any_figure {
    std::optional<double> value;

    template <class Number>
    any_figure(Number known) : value{static_cast<double>(known)} {}

    template <class Number>
    any_figure(std::optional<Number> perhaps)
        : value{perhaps ? std::optional{static_cast<double>(*perhaps)} : std::nullopt} {}
};

template <class Format>
section_cell figure_cell(any_figure figure, Format format) {
    return {figure.value ? format(*figure.value) : unknown_figure, figure.value};
}

inline section_cell duration_cell(any_figure time_ns) {
    return figure_cell(time_ns, [](double known) { return format_duration(known); });
}

inline section_cell bytes_cell(any_figure bytes) {
    return figure_cell(bytes, [](double known) { return format_bytes(known); });
}

inline section_cell percent_cell(std::optional<double> share) {
    return {format_percent(share), share};
}

inline section_cell number_cell(any_figure number) {
    return figure_cell(number, [](double known) { return fmt::format("{:.6g}", known); });
}

/// Three digits, or all those before the point.
inline section_cell rate_cell(std::optional<double> rate) {
    return figure_cell(rate, [](double known) {
        return known < 100 ? fmt::format("{:.3g}", known) : fmt::format("{:.0f}", known);
    });
}

inline section_cell count_cell(std::int64_t count) {
    return {format_count(count), static_cast<double>(count)};
}

/// For a number that names something, such as a rank or a step.
inline section_cell id_cell(std::optional<std::int64_t> id) {
    return {id ? std::to_string(*id) : unknown_figure, any_figure{id}.value};
}

inline section_cell bar_cell(std::vector<double> shares) {
    return {.shares = std::move(shares)};
}

template <class Enum>
std::string name_of_choice(Enum choice) {
    return std::string{enum_name(choice).value_or("")};
}

template <class Enum>
std::string name_of_choice(std::optional<Enum> choice) {
    return choice ? name_of_choice(*choice) : unknown_figure;
}

/// A table of the first `most_rows` of `rows`. `cells_of` gives the cells of one.
template <class Rows, class CellsOf>
section_table table_of(std::vector<section_column> columns, Rows const& rows, CellsOf cells_of,
                       std::size_t most_rows = all_rows) {
    section_table data{std::move(columns)};
    for (auto const& row : rows) {
        if (data.rows.size() < most_rows) {
            data.rows.push_back(cells_of(row));
        } else {
            ++data.rows_left_out;
        }
    }
    return data;
}

using cells = std::vector<section_cell>;

/// Drops the columns in which nothing is known, and gives their titles.
inline std::vector<std::string> drop_unknown_columns(section_table& data) {
    std::vector<std::string> dropped;
    for (auto column = std::ssize(data.columns) - 1; column >= 0 && !data.rows.empty(); --column) {
        if (std::ranges::all_of(data.rows, [&](cells const& row) {
                return row.begin()[column].text == unknown_figure;
            })) {
            dropped.insert(dropped.begin(), data.columns.begin()[column].title);
            data.columns.erase(data.columns.begin() + column);
            for (auto& row : data.rows) {
                row.erase(row.begin() + column);
            }
        }
    }
    return dropped;
}

/// A table with no rows is not added.
inline void add_table(section& part, section_table data) {
    if (!data.rows.empty()) {
        part.blocks.emplace_back(std::move(data));
    }
}

inline void add_paragraph(section& part, std::string text) {
    if (!text.empty()) {
        part.blocks.emplace_back(paragraph{std::move(text)});
    }
}

inline void add_remark(section& part, remark point) {
    part.blocks.emplace_back(std::move(point));
}

inline void add_caveats(section& part, std::vector<std::string> const& sentences) {
    for (auto const& sentence : sentences) {
        add_remark(part, {remark_kind::caveat, sentence});
    }
}

/// Empty if the table has no rows.
inline section section_of(std::string title, section_table data, bool has_title_in_text = false) {
    section part{.title = std::move(title), .has_title_in_text = has_title_in_text};
    add_table(part, std::move(data));
    return part;
}

inline std::vector<std::string_view> lines_in(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

inline constexpr std::array part_glyphs{"█", "▒", "░", "·"};

/// The lines of a column's title, the last with the glyph that it is the key to.
inline std::vector<std::string> title_with_glyph(section_column const& column) {
    auto const lines = lines_in(column.title);
    std::vector<std::string> title{lines.begin(), lines.end()};
    if (column.part && *column.part < part_glyphs.size() && !title.empty()) {
        title.back() = part_glyphs.at(*column.part) + (' ' + title.back());
    }
    return title;
}

/// `(12 more; see --top)`, or nothing.
inline std::string more_rows_text(section_table const& data) {
    if (data.rows_left_out == 0) {
        return {};
    }
    return fmt::format("({} more{}{})", format_count(static_cast<std::int64_t>(data.rows_left_out)),
                       data.how_to_see_more.empty() ? "" : "; ", data.how_to_see_more);
}

/// Boundaries are rounded, not lengths, so that shares which add up to 1 fill the width exactly.
inline std::string bar_glyphs(std::vector<double> const& shares, std::size_t width) {
    std::string bar;
    double reached = 0;
    long drawn = 0;
    for (std::size_t i = 0; i < std::min(shares.size(), part_glyphs.size()); ++i) {
        reached = std::min(reached + shares[i], 1.0);
        for (; drawn < std::lround(reached * static_cast<double>(width)); ++drawn) {
            bar += part_glyphs.at(i);
        }
    }
    return bar;
}

} // namespace runlens::detail
