#pragma once

// A logged metric as a gate sees it, with the signs that its last value is not the run's.

#include <runlens/run/compare/detail/diff_metrics.hpp>
#include <runlens/run/compare/detail/gate_wording.hpp>
#include <runlens/run/compare/detail/gated_figure.hpp>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace runlens::detail {

inline recorded_metric const* metric_named(run_record const& run, std::string_view name) {
    auto const found = std::ranges::find(run.metrics, name, &recorded_metric::name);
    return found == run.metrics.end() ? nullptr : &*found;
}

/// The mean number of steps from one point to the next.
inline double logging_interval(recorded_metric const& metric) {
    if (metric.curve.size() < 2) {
        return 1;
    }
    auto const steps = static_cast<double>(metric.curve.back().first) -
                       static_cast<double>(metric.curve.front().first);
    return std::max(steps / static_cast<double>(std::max<std::int64_t>(metric.points - 1, 1)), 1.0);
}

/// Whether the later run went on for a whole interval longer without the metric than the earlier
/// one did. Logs may count in other units, such as epochs, so it must stop at a smaller share too.
inline bool stopped_being_logged(recorded_metric const& before, double before_end,
                                 recorded_metric const& after, double after_end) {
    auto const before_last = static_cast<double>(before.last_step.value_or(0));
    auto const after_last = static_cast<double>(after.last_step.value_or(0));
    double const interval = logging_interval(after);
    return after_end - after_last >= before_end - before_last + interval &&
           (after_last + interval / 2) * before_end <= before_last * after_end;
}

/// Why the later run's figure may look better than the run was; empty if there is no reason.
inline std::string doubt_about(std::string_view name, run_record const& before_run,
                               run_record const& after_run, aggregation how) {
    constexpr double least_share_of_steps = 0.9;
    auto const& before = *metric_named(before_run, name);
    auto const& after = *metric_named(after_run, name);
    // Mixed precision overflows now and then in any run.
    if (after.non_finite_points / 2 >= before.non_finite_points && after.non_finite_points > 0) {
        return gate_words::went_non_finite(after.non_finite_points);
    }
    if (!before.last_step || !after.last_step) {
        return {};
    }
    auto const after_end = last_logged_step(after_run).value_or(0);
    if (stopped_being_logged(before, static_cast<double>(last_logged_step(before_run).value_or(0)),
                             after, static_cast<double>(after_end))) {
        return gate_words::stale(*after.last_step, after_end);
    }
    bool const ended_early = static_cast<double>(*after.last_step) <
                             least_share_of_steps * static_cast<double>(*before.last_step);
    return ended_early && how == aggregation::last ? gate_words::ended_early : "";
}

/// Nothing if the run has the metric, or has no sign of it.
inline std::optional<std::string> why_not_found(std::string const& name, run_record const& run) {
    if (metric_named(run, name) != nullptr) {
        return std::nullopt;
    }
    for (auto const& metric : run.metrics) {
        if (metric.name.starts_with(name + '@')) {
            return gate_words::several_logs(metric.name);
        }
    }
    if (auto const text = run.dimensions.find(name); text != run.dimensions.end()) {
        return gate_words::logged_as_text(text->second);
    }
    return std::nullopt;
}

/// Nothing if neither run has the metric.
inline std::optional<gated_figure> metric_figure(std::string const& name, run_record const& before,
                                                 run_record const& after, aggregation how) {
    auto const* const a = metric_named(before, name);
    auto const* const b = metric_named(after, name);
    if (a == nullptr || b == nullptr) {
        for (auto const* const run : {&before, &after}) {
            if (auto const reason = why_not_found(name, *run)) {
                return obstructed(*reason);
            }
        }
        return a == b ? std::nullopt : std::optional{obstructed(gate_words::in_one_run)};
    }
    auto const row = compare_metric(a, b, how);
    if (!row.before || !row.change) {
        return obstructed(gate_words::not_finite);
    }
    // A score that each run logged once is a final result, though it has a step.
    bool const is_result = a->points == 1 && b->points == 1;
    return gated_figure{.measured = {*row.before, *row.change, uncertainty_of_change(*a, *b, how)},
                        .has_steps = (a->last_step || b->last_step) && !is_result,
                        .doubt = doubt_about(name, before, after, how),
                        .remark = a->last_step && b->last_step
                                      ? gate_words::at_steps(*a->last_step, *b->last_step)
                                      : ""};
}

} // namespace runlens::detail
