#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/run/compare/detail/compared_steps.hpp>
#include <runlens/run/compare/detail/diff_metrics.hpp>
#include <runlens/run/compare/detail/diff_setup.hpp>
#include <runlens/run/compare/detail/diff_summary.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/compare/detail/diff_warnings.hpp>
#include <runlens/run/compare/detail/diff_wording.hpp>
#include <runlens/run/compare/detail/diff_workload.hpp>
#include <runlens/run/compare/detail/find_figure.hpp>
#include <runlens/run/compare/detail/judge_gate.hpp>
#include <runlens/run/compare/detail/trace_figures.hpp>
#include <runlens/run/diff_runs.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <vector>

namespace runlens {
namespace detail {

inline compared_run compared(run_record const& run) {
    if (!run.profile) {
        return {run.source};
    }
    return {run.source, std::ssize(run.profile->ranks), std::ssize(run.profile->steps),
            run.profile->simulated};
}

/// Each says which run it is about.
inline std::vector<diagnostic> joined_diagnostics(std::vector<diagnostic> const& first,
                                                  std::vector<diagnostic> const& second) {
    auto const is_in = [](auto const& list, diagnostic const& found) {
        return std::find(list.begin(), list.end(), found) != list.end();
    };
    std::vector<diagnostic> all;
    for (auto const& found : first) {
        all.push_back(
            {found.code,
             (is_in(second, found) ? diff_words::of_both_runs : diff_words::of_first_run) +
                 found.message,
             found.count});
    }
    for (auto const& found : second) {
        if (!is_in(first, found)) {
            all.push_back({found.code, diff_words::of_second_run + found.message, found.count});
        }
    }
    return all;
}

inline void note_warm_up(run_diff& result, compared_traces const& traces) {
    if (auto const count = static_cast<std::int64_t>(traces.steps.warm_up); count > 0) {
        result.diagnostics.push_back(
            {diagnostic_code::warm_up_left_out,
             diff_words::warm_up_left_out(count, whole_steps(traces.before).steps.front().time_ns,
                                          whole_steps(traces.after).steps.front().time_ns)});
    }
}

inline bool shows_a_difference(run_diff const& result) {
    auto const times = all_times(result);
    return std::any_of(times.begin(), times.end(),
                       [](auto const& time) { return time.change_ns != 0; }) ||
           (result.peak_memory && result.peak_memory->change != 0) ||
           !(result.setup.empty() && result.config.empty() && result.dimensions.empty() &&
             result.metrics.empty() && result.kernels.empty() && result.operators.empty() &&
             result.host_ranges.empty() && result.memory_kinds.empty() &&
             result.memory_lines.empty() && result.warnings.empty());
}

} // namespace detail

RUNLENS_INLINE run_diff diff_runs(run_record const& before, run_record const& after,
                                  diff_options const& options) {
    run_diff result{.before = detail::compared(before),
                    .after = detail::compared(after),
                    .aggregate = options.aggregate,
                    .diagnostics =
                        detail::joined_diagnostics(before.diagnostics, after.diagnostics)};
    detail::diff_setup(result, before, after);
    detail::compared_runs runs{before, after, std::nullopt};
    if (before.profile && after.profile) {
        auto const& traces =
            runs.traces.emplace(detail::compared_traces{*before.profile, *after.profile});
        detail::diff_times(result, traces.before, traces.after, traces.steps);
        result.workload = detail::compare_workloads(
            traces.before.workload, traces.after.workload,
            detail::slowdown_of_step(traces.before, traces.after, result.step_time));
        detail::note_warm_up(result, traces);
    }
    detail::diff_memory(result, before, after);
    for (auto const& rule : options.gates) {
        result.gates.push_back(
            detail::judge_gate(rule, detail::find_figure(rule.name, runs, options), options));
    }
    result.metrics = detail::compare_metrics(before, after, options.aggregate);
    std::erase_if(result.metrics, [](metric_change const& row) {
        return row.before == row.after &&
               (row.before || row.direction == metric_direction::not_finite);
    });
    result.warnings = detail::find_warnings(result, before, after);
    result.differs = detail::shows_a_difference(result);
    result.summary = detail::summarize_diff(result);
    return result;
}

RUNLENS_INLINE gate_verdict overall_verdict(run_diff const& result) {
    return overall_verdict(result.gates);
}

} // namespace runlens
