#pragma once

// The time during which at least one of some device events ran.

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>

namespace runlens::detail {

/// Calls `visit` with parts that do not overlap, and together cover as much as those of `events` do
/// which pass `is_wanted`. They are of one device, by start.
template <class Test, class Visit>
void for_each_covered_part(interpreted_trace const& facts, device_events_view events,
                           Test is_wanted, Visit visit) {
    auto until = -greatest_time;
    for (auto const& work : events) {
        if (auto const span = facts.counted_span(work.row);
            span.end > until && is_wanted(work.row)) {
            visit(interval{std::max(span.start, until), span.end});
            until = span.end;
        }
    }
}

template <class Test>
nanoseconds time_covered(interpreted_trace const& facts, device_events_view events,
                         Test is_wanted) {
    nanoseconds covered = 0;
    for_each_covered_part(facts, events, is_wanted,
                          [&](interval part) { covered += length(part); });
    return covered;
}

} // namespace runlens::detail
