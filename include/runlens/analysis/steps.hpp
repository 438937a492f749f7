#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/detail/duration_tally.hpp>
#include <runlens/analysis/trace_context.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <vector>

namespace runlens {

/// The device events that a step launched, whenever they ran, and the gaps before them. Device
/// figures are summed over devices.
struct step_breakdown {
    std::int64_t step = 0;
    nanoseconds host_ns = 0;
    std::int64_t device_events = 0;
    nanoseconds busy_ns = 0;
    nanoseconds compute_ns = 0;
    nanoseconds exposed_communication_ns = 0;
    nanoseconds exposed_memory_ns = 0;
    nanoseconds idle_ns = 0;
    std::optional<double> against_median{}; ///< `host_ns` over the median step's, less 1.
    /// Over 10% and over five median deviations from the median, among three or more steps.
    bool outlier = false;
};

struct step_summary {
    std::vector<step_breakdown> steps{}; ///< By number. The last is kept.
    std::optional<double> median_host_ns{};
    std::optional<double> stddev_host_ns{};
    std::int64_t events_outside_steps = 0;
    nanoseconds busy_outside_steps_ns = 0;
};

namespace detail {

/// `values` must not be empty.
inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

inline void measure_variation(step_summary& summary) {
    std::vector<double> times;
    duration_tally tally;
    for (auto const& step : summary.steps) {
        times.push_back(static_cast<double>(step.host_ns));
        add(tally, step.host_ns);
    }
    double const middle = median(times);
    for (auto& time : times) {
        time = std::abs(time - middle);
    }
    double const tolerance = std::max(0.1 * middle, 5 * median(times));
    for (auto& step : summary.steps) {
        double const offset = static_cast<double>(step.host_ns) - middle;
        step.against_median = middle > 0 ? std::optional{offset / middle} : std::nullopt;
        step.outlier = times.size() >= 3 && std::abs(offset) > tolerance;
    }
    summary.median_host_ns = middle;
    summary.stddev_host_ns = deviation(tally);
}

inline void add_device_work(shared_indices const& shared, device_events_view events,
                            step_breakdown& step) {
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

inline step_summary summarize_steps(trace_context const& context) {
    auto const& shared = context.indices();
    std::map<detail::step_range const*, std::vector<device_event>> events;
    std::map<detail::step_range const*, nanoseconds> idle;
    for (auto const& work : shared.events) {
        events[shared.steps.step_of(shared.source, work)].push_back(work);
    }
    shared.for_each_gap([&](detail::idle_gap const& gap) {
        auto& total = idle[shared.steps.step_of(shared.source, gap.next)];
        total = detail::saturating_add(total, length(gap.span));
    });

    step_breakdown outside;
    add_device_work(shared, events[nullptr], outside);
    step_summary summary{.events_outside_steps = outside.device_events,
                         .busy_outside_steps_ns = outside.busy_ns};
    for (auto const& range : shared.steps.ranges()) {
        if (events.contains(&range) || shared.in_scope(range.row)) {
            auto& step = summary.steps.emplace_back(step_breakdown{
                .step = range.number, .host_ns = length(range.span), .idle_ns = idle[&range]});
            add_device_work(shared, events[&range], step);
        }
    }
    std::sort(summary.steps.begin(), summary.steps.end(),
              [](auto const& a, auto const& b) { return a.step < b.step; });
    if (!summary.steps.empty()) {
        detail::measure_variation(summary);
    }
    return summary;
}

} // namespace runlens
