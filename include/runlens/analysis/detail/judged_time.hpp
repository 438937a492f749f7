#pragma once

// The time that headline shares and findings are of: that of the whole steps, where there are any.

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/interval.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace runlens::detail {

inline constexpr interval all_time{-greatest_time, greatest_time};

/// The whole steps in scope, merged. It is `all_time` if the devices' spans must stand in: when no
/// step launched anything, or an annotation picks events out of the steps.
inline std::vector<interval> judged_time(interpreted_trace const& facts) {
    auto const is_in_a_step = [&](device_event const& work) {
        return facts.step_of(work) != nullptr;
    };
    if (!facts.options.scope.annotation.empty() ||
        std::ranges::none_of(facts.events, is_in_a_step)) {
        return {all_time};
    }
    auto const& chosen = facts.options.scope.steps;
    std::vector<interval> spans;
    for (auto const& step : facts.steps.ranges()) {
        auto const span = facts.scope.clip(step.time);
        if (!step.cut_short && length(span) > 0 &&
            (chosen.empty() || chosen.contains(step.number))) {
            spans.push_back(span);
        }
    }
    return spans.empty() ? std::vector{all_time} : merge_in_place(std::move(spans));
}

/// Calls `visit` for each part of `span` that lies in `windows`, which are merged.
template <class Visit>
void for_each_part_in(std::vector<interval> const& windows, interval span, Visit visit) {
    for (auto window = std::ranges::upper_bound(windows, span.start, {}, &interval::end);
         window != windows.end() && window->start < span.end; ++window) {
        visit(interval{std::max(span.start, window->start), std::min(span.end, window->end)});
    }
}

/// The idle time of `windows` before a device's first event and after its last. No launch ends the
/// second, so it is all the host's.
inline std::vector<idle_gap> gaps_at_the_edges(trace const& source, device_events_view all,
                                               std::vector<interval> const& windows) {
    auto const gap_before = [&](device_event const& work, interval span, nanoseconds ready) {
        ready = work.launch == no_event ? span.start : std::clamp(ready, span.start, span.end);
        return idle_gap{span, ready, work, span.end - ready};
    };
    auto const end_of = [&](device_event const& work) { return interval_at(source, work.row).end; };
    std::vector<idle_gap> gaps;
    auto const& first = all.front();
    if (interval const lead{windows.front().start, source.events.start[first.row]};
        length(lead) > 0) {
        gaps.push_back(gap_before(
            first, lead, first.launch == no_event ? 0 : interval_at(source, first.launch).end));
    }
    auto const last = std::ranges::max(all, {}, end_of);
    if (interval const tail{end_of(last), windows.back().end}; length(tail) > 0) {
        gaps.push_back(gap_before(last, tail, tail.end));
    }
    return gaps;
}

/// The parts of idle gaps that lie in `windows`, device by device.
template <class Visit>
void for_each_judged_gap(interpreted_trace const& facts, std::vector<interval> const& windows,
                         Visit visit) {
    auto const visit_parts = [&](idle_gap const& gap) {
        for_each_part_in(windows, gap.span, [&](interval part) {
            visit(idle_gap{part, std::clamp(gap.ready, part.start, part.end), gap.next,
                           gap.queued_for});
        });
    };
    for (auto const all : split_by_device(facts.source.device_events)) {
        if (!std::ranges::binary_search(facts.events, all.front().device, {},
                                        &device_event::device)) {
            continue;
        }
        facts.for_each_gap_among(all, visit_parts);
        if (windows.front() != all_time) {
            std::ranges::for_each(gaps_at_the_edges(facts.source, all, windows), visit_parts);
        }
    }
}

} // namespace runlens::detail
