#pragma once

#include <runlens/run/detail/diff_metrics.hpp>
#include <runlens/run/detail/diff_setup.hpp>
#include <runlens/run/detail/diff_summary.hpp>
#include <runlens/run/detail/diff_times.hpp>
#include <runlens/run/detail/judge_gate.hpp>
#include <runlens/run/run_diff.hpp>
#include <runlens/run/run_record.hpp>

#include <algorithm>

namespace runlens {
namespace detail {

inline compared_run compared(run_record const& run) {
    if (!run.profile) {
        return {run.source};
    }
    return {run.source, std::ssize(run.profile->ranks), std::ssize(run.profile->steps),
            run.profile->simulated};
}

inline bool shows_a_difference(run_diff const& result) {
    auto const times = all_times(result);
    return std::any_of(times.begin(), times.end(),
                       [](auto const& time) { return time.change_ns != 0; }) ||
           !(result.setup.empty() && result.config.empty() && result.dimensions.empty() &&
             result.metrics.empty() && result.kernels.empty() && result.operators.empty() &&
             result.warnings.empty());
}

} // namespace detail

/// What changed from `before` to `after`. docs/comparing.md gives the method.
inline run_diff diff_runs(run_record const& before, run_record const& after,
                          diff_options const& options = {}) {
    run_diff result{.before = detail::compared(before),
                    .after = detail::compared(after),
                    .aggregate = options.aggregate,
                    .diagnostics = before.diagnostics};
    for (auto const& found : after.diagnostics) {
        if (std::find(before.diagnostics.begin(), before.diagnostics.end(), found) ==
            before.diagnostics.end()) {
            result.diagnostics.push_back(found);
        }
    }
    detail::diff_setup(result, before, after);
    if (before.profile && after.profile) {
        detail::diff_times(result, *before.profile, *after.profile);
    }
    result.metrics = detail::compare_metrics(before, after, options.aggregate);
    auto const figures = detail::gated_figures(result, result.metrics);
    for (auto const& rule : options.gates) {
        result.gates.push_back(detail::judge_gate(rule, figures, options.ignore_noise));
    }
    std::erase_if(result.metrics, [](metric_change const& row) {
        return row.before == row.after &&
               (row.before || row.direction == metric_direction::not_finite);
    });
    result.warnings = detail::find_warnings(result, before, after);
    result.differs = detail::shows_a_difference(result);
    result.summary = detail::summarize_diff(result);
    return result;
}

/// `not_judged` if any gate could not be, else `failed` if any did.
inline gate_verdict overall_verdict(run_diff const& result) {
    auto verdict = gate_verdict::passed;
    for (auto const& judged : result.gates) {
        verdict = std::max(verdict, judged.verdict);
    }
    return verdict;
}

} // namespace runlens
