#pragma once

// Where a thread waits for a collective that runs on the host. No event marks that, so it shows
// only as a stretch with no operator that ends about when the collective does.

#include <runlens/replay/detail/build/thread_plan.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <optional>
#include <vector>

namespace runlens::detail {

/// How long a thread may take to run again on a busy machine.
inline constexpr nanoseconds longest_waking = 5'000'000;

/// The part of a stretch of the issuing thread in which it waited for a collective that ended at
/// `end`, if it did. `row` is the stretch's innermost range.
inline std::optional<interval> wait_in_stretch(interpreted_trace const& facts, event_row row,
                                               interval stretch, nanoseconds issued,
                                               nanoseconds end) {
    constexpr nanoseconds parts_of_a_wait = 10;
    auto const& source = facts.source;
    interval const wait{std::max(stretch.start, issued), std::min(stretch.end, end)};
    if (has_role(source, row, event_role::built_in_operator) ||
        length(wait) <= facts.options.kernel_wait_limit) {
        return std::nullopt;
    }
    // A range that began after the call is other work, unless it ends with the collective.
    bool const holds_the_call = row == no_event || source.events.start[row] <= issued;
    auto const tolerance = holds_the_call && stretch.end >= end
                               ? std::max(length(wait), longest_waking)
                               : length(wait) / parts_of_a_wait;
    return std::abs(stretch.end - end) <= tolerance ? std::optional{wait} : std::nullopt;
}

/// A collective's range may close only after the thread that it woke has gone on, so the stretches
/// just before its end count too, back to `since`. The longest wait among them is taken.
inline std::optional<interval> time_waited_for(interpreted_trace const& facts,
                                               queued_work const& work, thread_moment issued,
                                               nanoseconds since) {
    std::optional<interval> longest;
    auto const earliest = std::max({issued.time, since, work.span.end - longest_waking});
    for (auto time = work.span.end; time > earliest;) {
        auto const [row, stretch] = facts.host().stretch_at(issued.lane, time - 1);
        auto const wait = wait_in_stretch(facts, row, stretch, issued.time, work.span.end);
        if (wait && (wait->start >= since || time == work.span.end) &&
            (!longest || length(*wait) > length(*longest))) {
            longest = wait;
        }
        time = stretch.start;
    }
    return longest;
}

/// The moments by which a collective's result is needed at the latest: each optimizer's start, and
/// just before each step's end. In order.
inline std::vector<nanoseconds> moments_that_need_results(interpreted_trace const& facts) {
    std::vector<nanoseconds> moments;
    for (auto const row : host_events_with(facts.source, event_role::optimizer)) {
        moments.push_back(facts.source.events.start[row]);
    }
    for (auto const& step : facts.steps.ranges()) {
        moments.push_back(step.span.end - 1);
    }
    std::sort(moments.begin(), moments.end());
    return moments;
}

inline void plan_host_collectives(interpreted_trace const& facts, work_index const& index,
                                  host_plan& plan) {
    auto const needs = moments_that_need_results(facts);
    std::map<std::uint32_t, nanoseconds> waited_until; // By thread.
    for (auto const id : index.by_end) {
        auto const& work = index[id];
        if (work.event.launch == no_event) {
            continue;
        }
        auto const call = interval_at(facts.source, work.event.launch);
        thread_moment const issued{facts.source.events.track[work.event.launch],
                                   std::clamp(work.span.start, call.start, call.end)};
        plan.handed_over[id] = issued.time;
        plan.threads[issued.lane].cuts.push_back(issued.time);
        auto const need = std::lower_bound(needs.begin(), needs.end(), work.span.end);
        auto& since = waited_until.try_emplace(issued.lane, -greatest_time).first->second;
        if (auto const wait = time_waited_for(facts, work, issued, since)) {
            since = wait->end;
            plan.threads[issued.lane].waits.push_back({.span = *wait, .work = {id}});
        } else if (need != needs.end()) {
            plan.threads[plan.main_lane].waits.push_back({.span = {*need, *need}, .work = {id}});
        }
    }
}

} // namespace runlens::detail
