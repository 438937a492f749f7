#pragma once

#include <runlens/config/diff.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/diff_sections.hpp>
#include <runlens/report/diff_text.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/run/compare/detail/diff_summary.hpp>
#include <runlens/run/compare/gate.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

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

inline std::string markdown_table(diff_section const& section) {
    auto out = "\n### " + section.title + "\n\n";
    for (auto const& row : section.rows) {
        bool const is_header = &row == section.rows.data();
        for (std::size_t i = 0; i < row.size(); ++i) {
            out += "| " +
                   (section.columns[i] == 'n' && !is_header ? markdown_code(row[i]) : row[i]) + ' ';
        }
        out += "|\n";
        if (is_header) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                out += section.columns[i] == '>' ? "| ---: " : "| --- ";
            }
            out += "|\n";
        }
    }
    return out + (section.rows_left_out > 0
                      ? fmt::format("\n{} more are not shown.\n", section.rows_left_out)
                      : "");
}

} // namespace detail

RUNLENS_INLINE std::string to_text(run_diff const& result, diff_text_options const& options) {
    auto out = "before  " + detail::compared_text(result.before) + "\nafter   " +
               detail::compared_text(result.after) + "\n\n";
    out += result.differs ? "" : "No differences.\n";
    for (auto const& sentence : result.summary) {
        out += detail::wrapped(sentence, "* ");
    }
    for (auto const& warning : result.warnings) {
        out += detail::wrapped("Not like for like. " + warning, "! ");
    }
    for (auto section : detail::diff_sections(result, options.top)) {
        auto const width = section.columns == "nnn" ? 48U : 64U;
        for (auto& row : section.rows) {
            std::transform(row.begin(), row.end(), row.begin(),
                           [&](auto const& cell) { return detail::fit(cell, width); });
        }
        out += '\n' + section.title + ":\n" + detail::align_columns(section.rows, section.columns);
        out += section.rows_left_out > 0 ? fmt::format("({} more)\n", section.rows_left_out) : "";
    }
    out += result.gates.empty() ? "" : "\n";
    for (auto const& judged : result.gates) {
        out += printable(fmt::format("{}  {}: {}", detail::verdict_word(judged.verdict),
                                     judged.gate, judged.reason)) +
               '\n';
    }
    return out;
}

RUNLENS_INLINE std::string to_markdown(run_diff const& result, diff_text_options const& options) {
    using detail::markdown_text;
    auto out = "## Run comparison\n\nFrom " + markdown_text(detail::compared_text(result.before)) +
               " to " + markdown_text(detail::compared_text(result.after)) + ".\n\n";
    for (auto const& judged : result.gates) {
        out += fmt::format("- **{}** {}: {}\n", detail::verdict_word(judged.verdict),
                           detail::markdown_code(judged.gate), markdown_text(judged.reason));
    }
    out += result.differs ? "" : "- No differences.\n";
    for (auto const& sentence : result.summary) {
        out += "- " + markdown_text(sentence) + '\n';
    }
    for (auto const& warning : result.warnings) {
        out += "- **Not like for like.** " + markdown_text(warning) + '\n';
    }
    for (auto const& section : detail::diff_sections(result, options.top)) {
        out += detail::markdown_table(section);
    }
    // The reader of a pull request does not see standard error.
    out += result.diagnostics.empty() ? "" : "\n### Diagnostics\n\n";
    for (std::size_t i = 0; i < std::min(result.diagnostics.size(), options.top); ++i) {
        out += "- " + markdown_text(to_string(result.diagnostics[i])) + '\n';
    }
    if (result.diagnostics.size() > options.top) {
        out += fmt::format("- and {} more\n", result.diagnostics.size() - options.top);
    }
    return out;
}

RUNLENS_INLINE table diff_table(run_diff const& result) {
    table all{{"area", "name", "before", "after", "change", "note"}};
    auto const add = [&](auto const&... cell) { all.rows.push_back({runlens::to_value(cell)...}); };
    auto const times = detail::all_times(result);
    for (auto const& row : result.differs ? times : std::vector<time_change>{}) {
        add(std::string_view{"time"}, row.name, row.before_ns, row.after_ns, row.change_ns,
            row.certainty);
    }
    for (auto const& row : result.differs ? result.phases : std::vector<phase_change>{}) {
        add(std::string_view{"time"}, row.time.name, row.time.before_ns, row.time.after_ns,
            row.time.change_ns, row.time.certainty);
    }
    for (auto const& [area, rows] : {std::pair{"category", &result.categories},
                                     {"kernel", &result.kernels},
                                     {"operator", &result.operators},
                                     {"host_range", &result.host_ranges}}) {
        for (auto const& row : *rows) {
            add(area, row.name, row.before_ns, row.after_ns, row.change_ns, row.kind);
        }
    }
    if (auto const& peak = result.peak_memory; peak && peak->change != 0) {
        add(std::string_view{"memory"}, peak->name, peak->before, peak->after, peak->change,
            peak->direction);
    }
    for (auto const& row : result.metrics) {
        add(std::string_view{"metric"}, row.name, row.before, row.after, row.change, row.direction);
    }
    for (auto const& [area, rows] : {std::pair{"setup", &result.setup},
                                     {"config", &result.config},
                                     {"dimension", &result.dimensions}}) {
        for (auto const& row : *rows) {
            add(area, row.path, row.before, row.after, nullptr, row.kind);
        }
    }
    for (auto const& row : result.gates) {
        add(std::string_view{"gate"}, row.gate, nullptr, nullptr, nullptr, row.verdict);
    }
    return all;
}

} // namespace runlens
