#pragma once

#include <runlens/analysis/detail/busy_parts.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/time_covered.hpp>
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
#include <tuple>
#include <utility>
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
inline std::map<step_range const*, event_runs> events_by_step(interpreted_trace const& facts) {
    std::map<step_range const*, event_runs> by_step;
    for (auto first = facts.events.begin(); first != facts.events.end();) {
        auto const* const step = facts.step_of(*first);
        auto const last =
            std::find_if(first + 1, facts.events.end(),
                         [&](device_event const& work) { return facts.step_of(work) != step; });
        by_step[step].emplace_back(first, last);
        first = last;
    }
    return by_step;
}

/// How many events there are, and the time that they cover, summed over devices.
inline std::pair<std::int64_t, nanoseconds> launched_work_of(interpreted_trace const& facts,
                                                             event_runs const& runs) {
    std::vector<device_event> joined;
    for (auto const run : runs.size() > 1 ? runs : event_runs{}) {
        joined.insert(joined.end(), run.begin(), run.end());
    }
    auto const events = runs.size() == 1 ? runs.front() : joined;
    nanoseconds busy = 0;
    for (auto const on_device : split_by_device(events)) {
        busy = saturating_add(busy, time_covered(facts, on_device, [](event_row) { return true; }));
    }
    return {std::ssize(events), busy};
}

/// The time in each step that those of `events` cover which pass. They are of one device.
template <class Test>
std::vector<nanoseconds> covered_in_steps(interpreted_trace const& facts, device_events_view events,
                                          Test is_wanted) {
    auto const& ranges = facts.steps.ranges();
    std::vector<nanoseconds> covered(ranges.size());
    std::size_t first = 0;
    for_each_covered_part(facts, events, is_wanted, [&](interval part) {
        while (first < ranges.size() && ranges[first].time.end <= part.start) {
            ++first;
        }
        for (auto i = first; i < ranges.size() && ranges[i].time.start < part.end; ++i) {
            covered[i] +=
                std::min(part.end, ranges[i].time.end) - std::max(part.start, ranges[i].time.start);
        }
    });
    return covered;
}

/// What the devices did in each step's time, whichever step launched it. They follow the ranges.
inline std::vector<time_parts> parts_of_steps(interpreted_trace const& facts) {
    auto const& ranges = facts.steps.ranges();
    std::vector<time_parts> sums(ranges.size());
    auto const devices = split_by_device(facts.source.device_events);
    for (auto const events : split_by_device(facts.events)) {
        auto const all = *std::ranges::find(devices, events.front().device, [](auto const of_one) {
            return of_one.front().device;
        });
        auto const any = covered_in_steps(facts, all, [](event_row) { return true; });
        auto const covers = covers_by_type([&](auto is_wanted) {
            return covered_in_steps(facts, events,
                                    [&](event_row row) { return is_wanted(facts.type_of(row)); });
        });
        for (std::size_t i = 0; i < ranges.size(); ++i) {
            auto parts = parts_of({covers[0][i], covers[1][i], covers[2][i]});
            parts.idle_ns = length(facts.scope.clip(ranges[i].time)) - any[i];
            sums[i] = sum_of(sums[i], parts);
        }
    }
    return sums;
}

} // namespace detail

RUNLENS_INLINE step_summary summarize_steps(trace_context const& context) {
    auto const& facts = context.interpreted();
    auto events = detail::events_by_step(facts);
    auto const parts = detail::parts_of_steps(facts);
    step_summary summary;
    std::tie(summary.events_outside_steps, summary.busy_outside_steps_ns) =
        launched_work_of(facts, events[nullptr]);
    summary.source = facts.steps.source();
    detail::step_range const* previous = nullptr;
    for (auto const& range : facts.steps.ranges()) {
        if (!events.contains(&range) && !facts.scope.admits(range.span.start)) {
            previous = nullptr;
            continue;
        }
        auto const& own = parts[facts.steps.place_of(range)];
        auto& step = summary.steps.emplace_back(
            step_breakdown{.step = range.number,
                           .host_ns = length(range.span),
                           .compute_ns = own.compute_ns,
                           .exposed_communication_ns = own.exposed_communication_ns,
                           .exposed_memory_ns = own.exposed_memory_ns,
                           .idle_ns = own.idle_ns,
                           .time_ns = length(range.time),
                           .cut_short = range.cut_short});
        if (auto const& batch = range.batch) {
            step.phase = batch->phase;
            step.batch_size = batch->requests;
            step.tokens = batch->tokens;
        }
        std::tie(step.device_events, step.busy_ns) = launched_work_of(facts, events[&range]);
        summary.between_steps_ns +=
            previous == nullptr ? 0
                                : std::max<nanoseconds>(range.span.start - previous->time.end, 0);
        previous = &range;
    }
    std::sort(summary.steps.begin(), summary.steps.end(),
              [](auto const& a, auto const& b) { return a.step < b.step; });
    detail::measure_variation(summary);
    return summary;
}

} // namespace runlens
