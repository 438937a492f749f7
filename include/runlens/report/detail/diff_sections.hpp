#pragma once

// The sections of a comparison.

#include <runlens/format/detail/cell_text.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/detail/headline_metrics.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/run/compare/detail/diff_summary.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::string compared_text(compared_run const& run) {
    if (run.traced_ranks == 0) {
        return run.source;
    }
    return fmt::format("{} ({}, {}{})", run.source, counted(run.traced_ranks, "rank"),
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

inline section_column change_column() {
    return {.title = "change", .is_change = true};
}

inline section_cell change_cell(nanoseconds change) {
    return {signed_duration(change), static_cast<double>(change)};
}

inline section_cell relative_cell(std::optional<double> share) {
    return {signed_percent(share), share};
}

inline section summary_section(run_diff const& result) {
    section part{"Summary"};
    add_paragraph(part, result.differs ? "" : "No differences.");
    for (auto const& sentence : result.summary) {
        add_remark(part, {remark_kind::finding, sentence});
    }
    for (auto const& warning : result.warnings) {
        add_remark(part, {remark_kind::problem, warning, "Not like for like."});
    }
    return part;
}

inline section_table times_table(run_diff const& result) {
    auto const times = all_times(result);
    if (std::ranges::all_of(times, [](auto const& time) { return time.change_ns == 0; })) {
        return {};
    }
    auto const cells_of = [](time_change const& time) {
        return cells{{with_spaces(time.name)},
                     duration_cell(time.before_ns),
                     duration_cell(time.after_ns),
                     change_cell(time.change_ns),
                     relative_cell(time.relative),
                     figure_cell(time.margin_ns,
                                 [](double margin) { return "±" + format_duration(margin); }),
                     {time.change_ns == 0 ? "" : certainty_text(time.certainty)}};
    };
    return table_of({words_column(""),
                     {"before"},
                     {"after"},
                     change_column(),
                     {""},
                     {"95% margin"},
                     words_column("")},
                    times, cells_of);
}

inline section_table phases_table(std::vector<phase_change> phases, std::size_t most_rows) {
    std::erase_if(phases, [](phase_change const& row) {
        return row.time.change_ns == 0 &&
               row.before_tokens_per_second == row.after_tokens_per_second;
    });
    auto const cells_of = [](phase_change const& row) {
        auto const rate = [](std::optional<double> tokens) {
            return tokens ? fmt::format("{:.0f}", *tokens) : unknown_figure;
        };
        return cells{
            {name_of_choice(row.phase)},
            duration_cell(row.time.before_ns),
            duration_cell(row.time.after_ns),
            relative_cell(row.time.relative),
            {rate(row.before_tokens_per_second) + " → " + rate(row.after_tokens_per_second)},
            {certainty_text(row.time.certainty)}};
    };
    return table_of(
        {words_column(""), {"before"}, {"after"}, {""}, {"tokens a second"}, words_column("")},
        phases, cells_of, most_rows);
}

/// A kernel has its short name, unless another row has that too.
inline section_table work_changes_table(std::vector<work_change> const& rows,
                                        std::size_t most_rows) {
    std::map<std::string_view, int> uses;
    for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
        ++uses[rows[i].short_name];
    }
    auto const cells_of = [&](work_change const& row) {
        auto const before = fmt::format("{:.5g}", row.before_calls);
        auto const after = fmt::format("{:.5g}", row.after_calls);
        return cells{
            change_cell(row.change_ns),
            duration_cell(row.before_ns),
            duration_cell(row.after_ns),
            {before == after ? after : before + " → " + after, row.after_calls - row.before_calls},
            {with_spaces(name_of_choice(row.kind))},
            {.text = uses[row.short_name] > 1 ? row.name : row.short_name, .whole = row.name}};
    };
    return table_of(
        {change_column(), {"before"}, {"after"}, {"calls"}, words_column(""), name_column("name")},
        rows, cells_of, most_rows);
}

/// Those that passed the noise come first.
inline section_table metric_changes_table(std::vector<metric_change> const& metrics,
                                          std::size_t most_rows) {
    auto rows = headline_metrics_first(metrics, most_rows);
    std::stable_partition(rows.begin(), rows.end(),
                          [](auto const& row) { return row.certainty != certainty::within_noise; });
    auto const cells_of = [](metric_change const& row) {
        std::vector notes{with_spaces(name_of_choice(row.direction))};
        if (row.is_better && row.certainty != certainty::within_noise) {
            notes.emplace_back(*row.is_better ? "better" : "worse");
        }
        if (row.change && row.certainty != certainty::no_steps) {
            notes.push_back(certainty_text(row.certainty));
        }
        return cells{
            {row.name},
            number_cell(row.before),
            number_cell(row.after),
            figure_cell(row.change, [](double change) { return fmt::format("{:+.4g}", change); }),
            relative_cell(row.relative),
            {joined(notes)}};
    };
    return table_of(
        {name_column("name"), {"before"}, {"after"}, {"change"}, {""}, words_column("")}, rows,
        cells_of, most_rows);
}

inline section_table holding_changes_table(std::vector<holding_change> const& rows,
                                           std::size_t most_rows) {
    auto const cells_of = [](holding_change const& row) {
        auto change = bytes_cell(row.change_bytes);
        change.text.insert(0, row.change_bytes > 0 ? "+" : "");
        return cells{change, bytes_cell(row.before_bytes), bytes_cell(row.after_bytes), {row.name}};
    };
    return table_of({change_column(), {"before"}, {"after"}, name_column("name")}, rows, cells_of,
                    most_rows);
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

inline section_table setting_changes_table(std::vector<config_change> const& changes,
                                           std::size_t most_rows) {
    constexpr std::size_t width = 48;
    auto const cells_of = [](config_change const& change) {
        auto const side = [&](boost::json::value const& value,
                              change_kind absent_if) -> std::string {
            if (change.kind == absent_if) {
                return unknown_figure;
            }
            return value.is_null() ? "null" : cell_text(value);
        };
        auto before = side(change.before, change_kind::added);
        auto after = side(change.after, change_kind::removed);
        if (before == after) { // As with 1 and "1".
            before = describe_value(change.before);
            after = describe_value(change.after);
        }
        cells row{
            {change.path}, {.text = before, .whole = before}, {.text = after, .whole = after}};
        drop_common_start(row[1].text, row[2].text);
        return row;
    };
    return table_of(
        {name_column("name", width), name_column("before", width), name_column("after", width)},
        changes, cells_of, most_rows);
}

inline std::vector<section> diff_sections(run_diff const& result, std::size_t most_rows) {
    std::vector sections{summary_section(result)};
    auto const add = [&](std::string title, section_table data) {
        sections.push_back(section_of(std::move(title), std::move(data), true));
    };
    add("Time per " + name_of_choice(result.basis), times_table(result));
    add("Time per batch, by phase", phases_table(result.phases, most_rows));
    add("Categories, per device", work_changes_table(result.categories, most_rows));
    add("Kernels, per device", work_changes_table(result.kernels, most_rows));
    add("Operators' own time, per device", work_changes_table(result.operators, most_rows));
    add("Host ranges' own time, per rank", work_changes_table(result.host_ranges, most_rows));
    add("Memory at the peak, by kind", holding_changes_table(result.memory_kinds, most_rows));
    add("Memory at the peak, by line", holding_changes_table(result.memory_lines, most_rows));
    add("Metrics (" + name_of_choice(result.aggregate) + ')',
        metric_changes_table(result.metrics, most_rows));
    add("Setup", setting_changes_table(result.setup, most_rows));
    add("Config", setting_changes_table(result.config, most_rows));
    add("Logged settings", setting_changes_table(result.dimensions, most_rows));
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

inline std::vector<shown_verdict> shown_verdicts(std::vector<gate_result> const& gates) {
    std::vector<shown_verdict> verdicts;
    for (auto const& judged : gates) {
        verdicts.push_back({judged.verdict == gate_verdict::passed, verdict_word(judged.verdict),
                            judged.gate, judged.reason});
    }
    return verdicts;
}

} // namespace runlens::detail
