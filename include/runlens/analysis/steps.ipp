#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/step_timing.hpp>
#include <runlens/analysis/steps.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <optional>
#include <vector>

namespace runlens {
namespace detail {

inline std::vector<double> whole_step_times(std::vector<step_breakdown> const& steps,
                                            nanoseconds step_breakdown::*time) {
    std::vector<double> times;
    for (auto const& step : steps) {
        if (!step.cut_short) {
            times.push_back(static_cast<double>(step.*time));
        }
    }
    return times;
}

inline std::optional<double> deviation_of(std::vector<double> const& values) {
    return values.size() < 2 ? std::nullopt : std::optional{std::sqrt(variance_of(values))};
}

/// Steps of other phases are left as they are.
inline void mark_outliers(std::vector<step_breakdown>& steps, std::optional<serving_phase> phase) {
    constexpr double least_outlier_share = 0.1;
    constexpr double least_outlier_deviations = 5;
    auto alike = steps;
    std::erase_if(alike, [&](step_breakdown const& step) { return step.phase != phase; });
    auto const times = whole_step_times(alike, &step_breakdown::time_ns);
    if (times.empty()) {
        return;
    }
    double const middle = median(times);
    double const tolerance =
        std::max(least_outlier_share * middle, least_outlier_deviations * median_deviation(times));
    for (auto& step : steps) {
        if (step.phase == phase) {
            double const offset = static_cast<double>(step.time_ns) - middle;
            step.against_median = middle > 0 ? std::optional{offset / middle} : std::nullopt;
            step.outlier = !step.cut_short && times.size() >= 3 && std::abs(offset) > tolerance;
        }
    }
}

inline void measure_variation(step_summary& summary) {
    auto const times = whole_step_times(summary.steps, &step_breakdown::time_ns);
    if (times.empty()) {
        return;
    }
    mark_outliers(summary.steps, std::nullopt);
    for (auto const& [phase, name] : enumerators<serving_phase>) {
        mark_outliers(summary.steps, phase);
    }
    auto const host_times = whole_step_times(summary.steps, &step_breakdown::host_ns);
    summary.median_time_ns = median(times);
    summary.stddev_time_ns = deviation_of(times);
    summary.median_host_ns = median(host_times);
    summary.stddev_host_ns = deviation_of(host_times);
}

/// A step's events lie in a few runs among all, which take far less memory than copies of them.
using event_runs = std::vector<device_events_view>;

/// The events in no step are under null.
inline std::map<step_range const*, event_runs> events_by_step(shared_indices const& shared) {
    std::map<step_range const*, event_runs> by_step;
    auto const step_of = [&](device_event const& work) {
        return shared.steps.step_of(shared.source, work);
    };
    for (auto first = shared.events.begin(); first != shared.events.end();) {
        auto const* const step = step_of(*first);
        auto const last =
            std::find_if(first + 1, shared.events.end(),
                         [&](device_event const& work) { return step_of(work) != step; });
        by_step[step].emplace_back(first, last);
        first = last;
    }
    return by_step;
}

inline void add_device_work(shared_indices const& shared, event_runs const& runs,
                            step_breakdown& step) {
    std::vector<device_event> joined;
    for (auto const run : runs.size() > 1 ? runs : event_runs{}) {
        joined.insert(joined.end(), run.begin(), run.end());
    }
    auto const events = runs.size() == 1 ? runs.front() : joined;
    step.device_events = std::ssize(events);
    for (auto const on_device : split_by_device(events)) {
        auto const part = break_down_busy_time(shared, on_device);
        step.busy_ns = saturating_add(step.busy_ns, part.busy_ns);
        step.compute_ns = saturating_add(step.compute_ns, part.compute_ns);
        step.exposed_communication_ns =
            saturating_add(step.exposed_communication_ns, part.exposed_communication_ns);
        step.exposed_memory_ns = saturating_add(step.exposed_memory_ns, part.exposed_memory_ns);
    }
}

} // namespace detail

RUNLENS_INLINE step_summary summarize_steps(trace_context const& context) {
    auto const& shared = context.indices();
    auto events = detail::events_by_step(shared);
    std::map<detail::step_range const*, nanoseconds> idle;
    shared.for_each_gap([&](detail::idle_gap const& gap) {
        auto& total = idle[shared.steps.step_of(shared.source, gap.next)];
        total = detail::saturating_add(total, length(gap.span));
    });

    step_breakdown outside;
    add_device_work(shared, events[nullptr], outside);
    step_summary summary{.events_outside_steps = outside.device_events,
                         .busy_outside_steps_ns = outside.busy_ns};
    summary.source = shared.steps.source();
    detail::timed_step const* previous = nullptr;
    for (auto const& range : shared.steps.ranges()) {
        if (!events.contains(&range) && !shared.scope.admits(range.span.start)) {
            previous = nullptr;
            continue;
        }
        auto const& timed = shared.timed_steps()[shared.steps.place_of(range)];
        auto& step = summary.steps.emplace_back(step_breakdown{.step = range.number,
                                                               .host_ns = length(range.span),
                                                               .idle_ns = idle[&range],
                                                               .time_ns = length(timed.span),
                                                               .cut_short = timed.cut_short});
        if (auto const* const batch = shared.source.internal.batches.find(range.row)) {
            step.phase = batch->phase;
            step.batch_size = batch->requests;
            step.tokens = batch->tokens;
        }
        add_device_work(shared, events[&range], step);
        summary.between_steps_ns +=
            previous == nullptr ? 0
                                : std::max<nanoseconds>(range.span.start - previous->span.end, 0);
        previous = &timed;
    }
    std::sort(summary.steps.begin(), summary.steps.end(),
              [](auto const& a, auto const& b) { return a.step < b.step; });
    detail::measure_variation(summary);
    return summary;
}

} // namespace runlens
