#pragma once

// Each block of a presentation, in GitHub's Markdown.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/section.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace runlens::detail {

inline std::string markdown_text(std::string_view text) {
    std::string out;
    for (char const c : printable(text)) {
        if (c == '@') {
            out += "&#64;&#8203;"; // An entity keeps `@name` from notifying anyone.
            continue;
        }
        if (contains("\\`*_[]<>|#&~$", {&c, 1})) {
            out += '\\';
        }
        out += c;
    }
    return out;
}

/// Within a table, `|` needs its backslash even in code.
inline std::string markdown_code(std::string_view text) {
    constexpr std::size_t longest_cell = 100;
    std::string out;
    for (char const c : fit(text, longest_cell)) {
        switch (c) {
        case '`':
            out += '\'';
            break;
        case '|':
            out += "\\|";
            break;
        case '\\':
            out += "⧵";
            break;
        default:
            out += c;
        }
    }
    return out.empty() ? out : '`' + out + '`';
}

inline std::string as_markdown(paragraph const& words) {
    return words.text.empty() ? "" : markdown_text(words.text) + '\n';
}

/// The code is indented and not fenced, so no line of it can end its block.
inline std::string as_markdown(remark const& point) {
    auto const bullet = point.number > 0 ? fmt::format("{}. ", point.number) : "- ";
    std::string const indent(bullet.size(), ' ');
    auto const below = [&](std::string const& text) {
        return text.empty() ? "" : '\n' + indent + markdown_text(text) + '\n';
    };
    auto out = bullet + (point.lead.empty() ? "" : "**" + markdown_text(point.lead) + "** ") +
               markdown_text(point.text) + '\n' + below(point.evidence);
    out += point.code.empty() ? "" : "\n";
    for (auto const line : lines_in(point.code)) {
        out += indent + "    " + printable(line) + '\n';
    }
    return out + below(point.outlook);
}

inline std::string markdown_cell(section_cell const& cell, section_column const& column) {
    switch (column.kind) {
    case column_kind::bar:
        return bar_glyphs(cell.shares, column.width);
    case column_kind::name:
        return markdown_code(cell.text);
    default:
        return markdown_text(cell.text);
    }
}

inline std::string as_markdown(section_table const& data) {
    std::string out;
    std::string rule;
    for (auto const& column : data.columns) {
        out += "| " + markdown_text(joined(title_with_glyph(column), " ")) + ' ';
        rule += column.kind == column_kind::figure ? "| ---: " : "| --- ";
    }
    out += "|\n" + rule + "|\n";
    for (auto const& row : data.rows) {
        for (std::size_t i = 0; i < std::min(row.size(), data.columns.size()); ++i) {
            out += "| " + markdown_cell(row[i], data.columns[i]) + ' ';
        }
        out += "|\n";
    }
    return out + (data.rows_left_out > 0 ? '\n' + markdown_text(more_rows_text(data)) + '\n' : "");
}

inline std::string as_markdown(chart const& /*picture*/) {
    return {};
}

/// A blank line parts the blocks, but for remarks, which make one list.
inline std::string as_markdown(std::vector<section_block> const& blocks) {
    std::string out;
    bool is_in_list = false;
    for (auto const& block : blocks) {
        auto const lines = std::visit([](auto const& one) { return as_markdown(one); }, block);
        bool const is_item = std::holds_alternative<remark>(block);
        out += out.empty() || lines.empty() || (is_item && is_in_list) ? "" : "\n";
        out += lines;
        is_in_list = is_item;
    }
    return out;
}

} // namespace runlens::detail
