#pragma once

// The tables of a comparison, as cells that both text and Markdown show.

#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/detail/cell_text.hpp>
#include <runlens/report/detail/headline_metrics.hpp>
#include <runlens/run/compare/detail/diff_summary.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace runlens::detail {

struct diff_section {
    std::string title{};
    /// For each column: `>` for a figure, `<` for our own words, `n` for text from a file.
    std::string columns{};
    std::vector<text_row> rows{}; ///< The header first.
    std::size_t rows_left_out = 0;
};

inline std::string compared_text(compared_run const& run) {
    if (run.traced_ranks == 0) {
        return printable(run.source);
    }
    return fmt::format("{} ({}, {}{})", printable(run.source), counted(run.traced_ranks, "rank"),
                       counted(run.steps, "step"), run.simulated ? ", simulated" : "");
}

inline std::string certainty_text(certainty level) {
    switch (level) {
    case certainty::too_few_steps:
        return "too few steps to tell";
    case certainty::no_steps:
        return "";
    default:
        return with_spaces(enum_name(level).value_or(""));
    }
}

inline diff_section times_section(run_diff const& result) {
    diff_section section{result.basis == time_basis::step ? "Time per step" : "Time per capture",
                         "<>>>>><",
                         {{"", "before", "after", "change", "", "95% margin", ""}}};
    auto const times = all_times(result);
    if (std::all_of(times.begin(), times.end(),
                    [](auto const& time) { return time.change_ns == 0; })) {
        return section;
    }
    for (auto const& time : times) {
        auto const margin = time.margin_ns ? "±" + format_duration(*time.margin_ns) : "-";
        section.rows.push_back({with_spaces(time.name), format_duration(time.before_ns),
                                format_duration(time.after_ns), signed_duration(time.change_ns),
                                signed_percent(time.relative), margin,
                                time.change_ns == 0 ? "" : certainty_text(time.certainty)});
    }
    return section;
}

inline diff_section phases_section(run_diff const& result) {
    diff_section section{
        "Time per batch, by phase", "<>>>><", {{"", "before", "after", "", "tokens a second", ""}}};
    auto const rate = [](std::optional<double> tokens) {
        return tokens ? fmt::format("{:.0f}", *tokens) : "-";
    };
    for (auto const& [phase, time, before_rate, after_rate] : result.phases) {
        if (time.change_ns != 0 || before_rate != after_rate) {
            section.rows.push_back(
                {std::string{enum_name(phase).value_or("")}, format_duration(time.before_ns),
                 format_duration(time.after_ns), signed_percent(time.relative),
                 rate(before_rate) + " → " + rate(after_rate), certainty_text(time.certainty)});
        }
    }
    return section;
}

/// A kernel has its short name, unless another row has that too.
inline diff_section work_section(char const* title, std::vector<work_change> const& rows,
                                 std::size_t most_rows) {
    diff_section section{title, ">>>><n", {{"change", "before", "after", "calls", "", "name"}}};
    std::map<std::string_view, int> uses;
    for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
        ++uses[rows[i].short_name];
    }
    for (auto const& row : rows) {
        auto const before = fmt::format("{:.5g}", row.before_calls);
        auto const after = fmt::format("{:.5g}", row.after_calls);
        auto const calls = before == after ? after : fmt::format("{} → {}", before, after);
        section.rows.push_back({signed_duration(row.change_ns), format_duration(row.before_ns),
                                format_duration(row.after_ns), calls,
                                with_spaces(enum_name(row.kind).value_or("")),
                                uses[row.short_name] > 1 ? row.name : row.short_name});
    }
    return section;
}

/// Those that passed the noise come first.
inline diff_section metrics_section(run_diff const& result, std::size_t most_rows) {
    diff_section section{fmt::format("Metrics ({})", enum_name(result.aggregate).value_or("")),
                         "n>>>><",
                         {{"name", "before", "after", "change", "", ""}}};
    auto rows = headline_metrics_first(result.metrics, most_rows);
    std::stable_partition(rows.begin(), rows.end(),
                          [](auto const& row) { return row.certainty != certainty::within_noise; });
    auto const number = [](std::optional<double> value) {
        return value ? fmt::format("{:.6g}", *value) : "-";
    };
    auto const signed_number = [](std::optional<double> value) {
        return value ? fmt::format("{:+.4g}", *value) : "-";
    };
    for (auto const& row : rows) {
        std::vector notes{with_spaces(enum_name(row.direction).value_or(""))};
        if (row.is_better && row.certainty != certainty::within_noise) {
            notes.emplace_back(*row.is_better ? "better" : "worse");
        }
        if (row.change && row.certainty != certainty::no_steps) {
            notes.push_back(certainty_text(row.certainty));
        }
        section.rows.push_back({row.name, number(row.before), number(row.after),
                                signed_number(row.change), signed_percent(row.relative),
                                joined(notes)});
    }
    return section;
}

/// Long texts are cut to fit, so they are made to start at the word in which they first differ.
inline void drop_common_start(std::string& a, std::string& b) {
    constexpr std::size_t always_fits = 48;
    auto const common = std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
    auto const cut = a.substr(0, static_cast<std::size_t>(common)).find_last_of(" ,/");
    if (std::max(a.size(), b.size()) > always_fits && cut != std::string::npos &&
        cut > always_fits / 3) {
        a.replace(0, cut, "…");
        b.replace(0, cut, "…");
    }
}

inline diff_section changes_section(char const* title, std::vector<config_change> const& changes) {
    diff_section section{title, "nnn", {{"name", "before", "after"}}};
    for (auto const& change : changes) {
        auto const side = [&](boost::json::value const& value,
                              change_kind absent_if) -> std::string {
            if (change.kind == absent_if) {
                return "-";
            }
            return value.is_null() ? "null" : cell_text(value);
        };
        auto row = text_row{change.path, side(change.before, change_kind::added),
                            side(change.after, change_kind::removed)};
        if (row[1] == row[2]) { // As with 1 and "1".
            row = {change.path, describe_value(change.before), describe_value(change.after)};
        }
        drop_common_start(row[1], row[2]);
        section.rows.push_back(std::move(row));
    }
    return section;
}

/// Only those that have rows. Text from files is not yet escaped.
inline std::vector<diff_section> diff_sections(run_diff const& result, std::size_t most_rows) {
    std::vector sections{
        times_section(result),
        phases_section(result),
        work_section("Categories, per device", result.categories, most_rows),
        work_section("Kernels, per device", result.kernels, most_rows),
        work_section("Operators' own time, per device", result.operators, most_rows),
        work_section("Host ranges' own time, per rank", result.host_ranges, most_rows),
        metrics_section(result, most_rows),
        changes_section("Setup", result.setup),
        changes_section("Config", result.config),
        changes_section("Logged settings", result.dimensions)};
    for (auto section = sections.begin() + 1; section != sections.end(); ++section) {
        section->rows_left_out =
            section->rows.size() - 1 - std::min(section->rows.size() - 1, most_rows);
        section->rows.resize(section->rows.size() - section->rows_left_out);
    }
    std::erase_if(sections, [](auto const& section) { return section.rows.size() == 1; });
    return sections;
}

inline char const* verdict_word(gate_verdict verdict) {
    switch (verdict) {
    case gate_verdict::passed:
        return "passed";
    case gate_verdict::failed:
        return "FAILED";
    default:
        return "NOT JUDGED";
    }
}

} // namespace runlens::detail
