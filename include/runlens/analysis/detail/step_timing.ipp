#pragma once

// When each step really starts and ends, given that the host may run far ahead of the device.

#include <runlens/analysis/detail/cut_steps.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

/// What stands in for the end of the step before `first`: the end of the work that was launched
/// earlier, or the time for which the device's queue held its first event back.
inline nanoseconds end_of_earlier_work(trace const& source, step_index const& steps,
                                       step_range const& first) {
    device_event const* opening = nullptr;
    std::optional<std::int64_t> lowest_id;
    for (auto const& work : source.device_events) {
        if (steps.step_of(source, work) != &first) {
            continue;
        }
        if (opening == nullptr ||
            source.events.start[work.row] < source.events.start[opening->row]) {
            opening = &work;
        }
        if (auto const id = correlation_at(source, work.row);
            id && (!lowest_id || id < lowest_id)) {
            lowest_id = id;
        }
    }
    auto const is_earlier = [&](device_event const& work) {
        if (work.launch != no_event) {
            return source.events.start[work.launch] < first.span.start;
        }
        auto const id = correlation_at(source, work.row);
        return id && id < lowest_id;
    };
    auto end = first.span.start;
    if (opening != nullptr) {
        end = saturating_add(end, source.events.start[opening->row] -
                                      interval_at(source, opening->launch).end);
    }
    for (auto const& work : source.device_events) {
        if (is_earlier(work)) {
            end = std::max(end, interval_at(source, work.row).end);
        }
    }
    return std::min(end, greatest_time);
}

RUNLENS_INLINE void step_index::time_steps(trace const& source,
                                           std::vector<event_row> const& lost_launches) {
    std::vector<step_size> sizes(by_start_.size());
    for (auto& step : by_start_) {
        step.time = step.span;
    }
    for (auto const& work : source.device_events) {
        if (auto const* const step = step_of(source, work)) {
            auto& end = by_start_[place_of(*step)].time.end;
            end = std::max(end, interval_at(source, work.row).end);
            ++sizes[place_of(*step)].device_events;
        }
    }
    for (auto const launch : lost_launches) {
        if (auto const* const step = step_at(source.events.start[launch])) {
            ++sizes[place_of(*step)].lost_launches;
        }
    }

    auto previous_end = end_of_earlier_work(source, *this, by_start_.front());
    for (std::size_t i = 0; i < by_start_.size(); ++i) {
        auto& step = by_start_[i];
        // A server may wait for requests, and a profiler may skip steps.
        step.follows_directly =
            i > 0 && !step.batch && step.number == saturating_add(by_start_[i - 1].number, 1);
        step.time.start =
            step.follows_directly ? previous_end : std::max(step.time.start, previous_end);
        step.time.end = previous_end = std::max(step.time.end, step.time.start);
        sizes[i].time = length(step.time);
    }
    auto const cut = find_cut_steps(sizes, by_start_.back().batch.has_value());
    for (std::size_t i = 0; i < by_start_.size(); ++i) {
        by_start_[i].cut_short = cut[i];
    }
}

} // namespace runlens::detail
