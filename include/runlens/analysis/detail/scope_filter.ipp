#pragma once

#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/interval.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE nanoseconds first_event_start(trace const& source) {
    auto origin = greatest_time;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (auto const kind = source.events.kind[row];
            is_host_range(kind) || is_device_work(kind)) {
            origin = std::min(origin, source.events.start[row]);
        }
    }
    return origin;
}

RUNLENS_INLINE scope_filter::scope_filter(trace const& source, trace_scope const& scope,
                                          step_index const& steps) {
    auto const restrict_launches = [&](std::vector<interval> const& spans) {
        launches_ = launches_ ? intersection(*launches_, spans) : merge_intervals(spans);
    };
    if (!scope.steps.empty()) {
        std::vector<interval> spans;
        for (auto const& step : steps.ranges()) {
            if (scope.steps.contains(step.number)) {
                spans.push_back(step.span);
            }
        }
        restrict_launches(spans);
    }
    if (!scope.annotation.empty()) {
        std::vector<interval> spans;
        for (auto const row : host_events_named(
                 source, [&](std::string_view name) { return name == scope.annotation; })) {
            spans.push_back(interval_at(source, row));
        }
        restrict_launches(spans);
    }
    if (scope.window) {
        auto const origin = first_event_start(source);
        window_ = {saturating_add(origin, scope.window->start),
                   saturating_add(origin, scope.window->end)};
    }
}

RUNLENS_INLINE interval scope_filter::clip(interval span) const {
    if (!window_) {
        return span;
    }
    auto const start = std::max(span.start, window_->start);
    return {start, std::max(start, std::min(span.end, window_->end))};
}

RUNLENS_INLINE bool scope_filter::admits(trace const& source, device_event const& work) const {
    return meets_window(interval_at(source, work.row)) && admits_launch_of(source, work);
}

RUNLENS_INLINE bool scope_filter::admits_launch_of(trace const& source,
                                                   device_event const& work) const {
    return work.launch == no_event ? !launches_
                                   : admits_launch_at(source.events.start[work.launch]);
}

RUNLENS_INLINE bool scope_filter::meets_window(interval span) const {
    return !window_ || (span.start < window_->end &&
                        (span.start >= window_->start || span.end > window_->start));
}

RUNLENS_INLINE bool scope_filter::admits_launch_at(nanoseconds time) const {
    if (!launches_) {
        return true;
    }
    auto const range = std::partition_point(launches_->begin(), launches_->end(),
                                            [&](interval span) { return span.end <= time; });
    return range != launches_->end() && range->start <= time;
}

} // namespace runlens::detail
