#pragma once

// The sections that a run has on one screen, and on its page too.

#include <runlens/config/detail/layout_arithmetic.hpp>
#include <runlens/report/detail/headline_metrics.hpp>
#include <runlens/report/detail/job_wording.hpp>
#include <runlens/run/compare/detail/compared_steps.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/compare/detail/diff_wording.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline nanoseconds total_time_of(std::vector<work_total> const& rows) {
    nanoseconds total = 0;
    for (auto const& row : rows) {
        total = saturating_add(total, row.total_ns);
    }
    return total;
}

/// The greatest categories, and the utilisation.
inline std::string device_work_sentences(run_profile const& profile) {
    constexpr std::size_t most_categories = 5;
    auto const total = total_time_of(profile.categories);
    std::vector<std::string> shares;
    for (std::size_t i = 0; i < std::min(profile.categories.size(), most_categories); ++i) {
        auto const& row = profile.categories[i];
        shares.push_back(row.name + ' ' + format_percent(ratio(row.total_ns, total)));
    }
    auto const of_peak =
        profile.peak_share ? ", " + format_percent(profile.peak_share) + " of its peak" : "";
    return sentences({shares.empty() ? "" : "Device time: " + joined(shares) + '.',
                      profile.tflops
                          ? rate_cell(profile.tflops).text + " TFLOP/s a device" + of_peak + '.'
                          : ""});
}

inline void add_recorded_host_sections(presentation& shown, run_profile const& profile,
                                       std::size_t most_rows) {
    bool const by_step = profile.host_steps > 0;
    host_times phases;
    host_times ranges;
    add_phases(phases, profile.host_phases);
    for (auto const& row : profile.host_ranges) {
        ranges[row.name] = by_step ? row.in_steps_ns : row.total_ns;
    }
    add_host_sections(shown, phases, ranges,
                      by_step ? time_divisor{"per step", profile.host_steps}
                              : time_divisor{"per trace", profile.host_captures},
                      most_rows);
}

/// The parts of the mean step, or else the host's time.
inline void add_time_sections(presentation& shown, run_profile const& profile,
                              std::size_t most_host_ranges) {
    auto const steps = whole_steps(profile);
    auto const mean = mean_of(steps.steps.empty() ? whole_capture(profile) : steps);
    if (!mean.parts) {
        add_recorded_host_sections(shown, profile, most_host_ranges);
        return;
    }
    auto const cells_of = [&, parts = *mean.parts](shown_part const& part) {
        auto const share = ratio(parts.*part.time, mean.time_ns);
        return cells{percent_cell(share),
                     duration_cell(parts.*part.time),
                     {part.name},
                     bar_cell({share.value_or(0)})};
    };
    shown.sections.push_back(
        section_of("Time", table_of({{steps.steps.empty() ? "of the span" : "of a step"},
                                     {"time"},
                                     words_column(""),
                                     bar_column(40)},
                                    shown_parts, cells_of)));
    auto& work = shown.sections.emplace_back();
    add_paragraph(work, device_work_sentences(profile));
    add_serving(work, summarize_serving(profile.steps));
}

inline section_cell last_value_cell(recorded_metric const& metric) {
    return metric.last ? number_cell(metric.last) : section_cell{"not finite"};
}

inline section_table last_metrics_table(std::vector<recorded_metric> const& metrics,
                                        std::size_t most_rows) {
    auto const cells_of = [](recorded_metric const& metric) {
        return cells{{metric.name}, last_value_cell(metric), id_cell(metric.last_step)};
    };
    return table_of({name_column("metric", 60), {"last"}, {"at step"}},
                    headline_metrics_first(metrics, most_rows), cells_of, most_rows);
}

inline section_cell files_cell(file_group const& group) {
    auto const reason = [&](std::size_t width) {
        return group.reason ? ": " + fit(*group.reason, width) : "";
    };
    auto const more_than = [&](std::int64_t named) {
        return group.count > named ? " and " + format_count(group.count - named) + " more" : "";
    };
    return {.text = fit(group.paths.empty() ? "" : group.paths.front(), 60) + more_than(1) +
                    reason(100),
            .whole = joined(group.paths) + more_than(std::ssize(group.paths)) + reason(all_rows)};
}

/// What ran, and what each file was taken for.
inline section_table contents_table(run_record const& run) {
    section_table data{{words_column(""), name_column("", 200)}};
    auto const add = [&](std::string label, section_cell value) {
        data.rows.push_back({{std::move(label)}, std::move(value)});
    };
    if (run.description && run.description->command) {
        auto const& command = *run.description->command;
        add("command", {.text = fit(command, 85), .whole = command});
    }
    if (run.description && run.description->commit_hash) {
        add("commit", {*run.description->commit_hash +
                       (run.description->commit_dirty == true ? " with changes" : "")});
    }
    if (auto layout = run.layout) {
        add("layout",
            {joined(std::vector{factor_text({"dp", &layout->dp}), factor_text({"tp", &layout->tp}),
                                factor_text({"pp", &layout->pp}), factor_text({"cp", &layout->cp}),
                                factor_text({"global batch", &layout->global_batch_size})})});
    }
    for (auto const& group : run.files) {
        add(with_spaces(name_of_choice(group.role)), files_cell(group));
    }
    return data;
}

} // namespace runlens::detail
