#pragma once

// Each block of a presentation, for a terminal.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/section.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Broken at spaces to fit 100 columns, and indented under its bullet. Nothing for no text.
inline std::string wrapped(std::string_view unsafe, std::string_view bullet) {
    constexpr std::size_t columns = 100;
    auto const width = columns - bullet.size();
    auto const safe = printable(unsafe);
    std::string_view text = safe;
    std::string out{bullet};
    while (text.size() > width && text.rfind(' ', width) != std::string_view::npos) {
        auto const line = text.substr(0, text.rfind(' ', width));
        out.append(line).append("\n").append(bullet.size(), ' ');
        text.remove_prefix(line.size() + 1);
    }
    return safe.empty() ? "" : out.append(text) + '\n';
}

constexpr char const* bullet_of(remark_kind kind) {
    switch (kind) {
    case remark_kind::problem:
        return "! ";
    case remark_kind::advice:
        return "> ";
    case remark_kind::finding:
        return "* ";
    case remark_kind::caveat:
        return "? ";
    case remark_kind::all_clear:
        break;
    }
    return "- ";
}

inline std::string as_text(paragraph const& words) {
    return wrapped(words.text, "");
}

inline std::string as_text(remark const& point) {
    auto const bullet =
        point.number > 0 ? fmt::format("{}. ", point.number) : std::string{bullet_of(point.kind)};
    std::string const indent(bullet.size(), ' ');
    auto out = wrapped(point.lead.empty() ? point.text : point.lead + ' ' + point.text, bullet) +
               wrapped(point.evidence, indent);
    for (auto const line : lines_in(point.code)) {
        out += indent + "    " + printable(line) + '\n';
    }
    return out + wrapped(point.outlook, indent);
}

/// The columns' titles, with the last lines of all on one row.
inline std::vector<text_row> heading_rows(std::vector<section_column> const& columns) {
    std::vector<text_row> rows;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        auto const lines = title_with_glyph(columns[i]);
        rows.resize(std::max(rows.size(), lines.size()), text_row(columns.size()));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            rows[lines.size() - 1 - line][i] = printable(lines[line]);
        }
    }
    std::ranges::reverse(rows);
    return rows;
}

inline std::string as_text(section_table const& data) {
    std::string alignment;
    for (auto const& column : data.columns) {
        alignment += column.kind == column_kind::figure ? '>' : '<';
    }
    auto lines = heading_rows(data.columns);
    for (auto const& row : data.rows) {
        auto& line = lines.emplace_back();
        line.reserve(row.size());
        for (std::size_t i = 0; i < std::min(row.size(), data.columns.size()); ++i) {
            auto const& column = data.columns[i];
            line.push_back(column.kind == column_kind::bar ? bar_glyphs(row[i].shares, column.width)
                                                           : fit(row[i].text, column.width));
        }
    }
    return align_columns(lines, alignment) + wrapped(more_rows_text(data), "");
}

inline std::string as_text(chart const& /*picture*/) {
    return {};
}

} // namespace runlens::detail
