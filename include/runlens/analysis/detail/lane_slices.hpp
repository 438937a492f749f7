#pragma once

// The boxes of a timeline's lane, and how short ones are joined where there are too many to keep.

#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace runlens::detail {

/// One event, or a run of short ones that stands under the longest of them.
struct lane_slice {
    interval span{};
    std::size_t subject = 0; ///< An index, into what the lane's kind says.
    std::int64_t events = 1;
    nanoseconds busy = length(span);
};

/// Events shorter than `grain` are joined, unless they touch one of the `windows`.
struct timeline_detail {
    nanoseconds grain = 0;
    std::vector<interval> windows{}; ///< In order, and apart.
};

inline interval shifted(interval span, nanoseconds shift) {
    return {saturating_add(span.start, shift), saturating_add(span.end, shift)};
}

inline bool touches_any(std::vector<interval> const& windows, interval span) {
    auto const next = std::partition_point(
        windows.begin(), windows.end(), [&](interval window) { return window.end < span.start; });
    return next != windows.end() && next->start <= span.end;
}

/// `events` are in order of start.
template <class Visit>
void for_each_joined(std::vector<lane_slice> const& events, timeline_detail const& detail,
                     Visit visit) {
    auto const may_join = [&](lane_slice const& event) {
        return length(event.span) < detail.grain && !touches_any(detail.windows, event.span);
    };
    for (auto first = events.begin(); first != events.end();) {
        auto run = *first;
        auto longest = length(run.span);
        bool const is_open = may_join(*first);
        for (++first; is_open && first != events.end() &&
                      first->span.start - run.span.start < detail.grain && may_join(*first);
             ++first) {
            run.span.end = std::max(run.span.end, first->span.end);
            run.busy = saturating_add(run.busy, first->busy);
            ++run.events;
            if (length(first->span) > longest) {
                longest = length(first->span);
                run.subject = first->subject;
            }
        }
        visit(run);
    }
}

/// The finest detail at which `count_slices(detail)` is at most `allowance`, as far as joining can
/// bring that about. The `wanted` windows get up to two thirds of it, and are narrowed to fit.
template <class CountSlices>
timeline_detail detail_within(std::size_t allowance, nanoseconds whole,
                              std::vector<interval> const& wanted, CountSlices count_slices) {
    if (count_slices(timeline_detail{}) <= allowance) {
        return {};
    }
    timeline_detail detail{.grain = whole};
    for (auto widest = whole; widest > 0; widest = widest / 3 * 2) {
        std::vector<interval> narrowed;
        for (auto const window : wanted) {
            auto const excess = std::max<nanoseconds>(length(window) - widest, 0) / 2;
            narrowed.push_back({window.start + excess, window.end - excess});
        }
        narrowed = merge_in_place(std::move(narrowed));
        if (narrowed != detail.windows) {
            detail.windows = std::move(narrowed);
            if (count_slices(detail) <= allowance / 3 * 2) {
                break;
            }
        }
    }
    detail.grain = whole / static_cast<nanoseconds>(8 * allowance) + 2;
    while (detail.grain < whole && count_slices(detail) > allowance) {
        detail.grain = saturating_add(detail.grain, detail.grain / 2);
    }
    return detail;
}

} // namespace runlens::detail
