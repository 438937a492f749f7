#pragma once

/// @file
/// Interval algebra: `events | merge_intervals`, and measures of the result.

#include <runlens/core/detail/host_only.hpp>
#include <runlens/trace/detail/merged_view.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <range/v3/functional/pipeable.hpp>
#include <range/v3/range/concepts.hpp>
#include <range/v3/view/view.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace runlens {

/// A lazy view of the union of intervals that are sorted by start, as those of one device are. It
/// gives what `merge_intervals` does, and allocates nothing. Call it, or put it in a pipeline.
/// An interval so far out of order that it would be lost throws an `error`.
inline constexpr ranges::views::view_closure<detail::merge_sorted_step> merge_sorted_intervals{};

/// The union of a range's intervals, as a sorted vector of intervals that do not touch. Call it, or
/// end a range-v3 pipeline with it. An interval of zero length that touches no other is kept; one
/// that ends before it starts covers nothing.
/// @hideinitializer
inline constexpr auto merge_intervals = ranges::make_pipeable(detail::merge_intervals_step{});

/// The time that at least one of the intervals covers.
template <ranges::input_range Range>
nanoseconds union_length(Range&& items) {
    nanoseconds total = 0;
    for (auto const span : merge_intervals(std::forward<Range>(items))) {
        total += length(span);
    }
    return total;
}

/// The stretches that both ranges cover, in order.
template <ranges::input_range Left, ranges::input_range Right>
std::vector<interval> intersection(Left&& left_items, Right&& right_items) {
    auto const left = merge_intervals(std::forward<Left>(left_items));
    auto const right = merge_intervals(std::forward<Right>(right_items));
    std::vector<interval> common;
    for (auto a = left.begin(), b = right.begin(); a != left.end() && b != right.end();) {
        interval const both{std::max(a->start, b->start), std::min(a->end, b->end)};
        if (both.start < both.end) {
            common.push_back(both);
        }
        if (a->end < b->end) {
            ++a;
        } else {
            ++b;
        }
    }
    return common;
}

/// The stretches between the first start and the last end that no interval covers, in order. An
/// interval of zero length divides the gap in which it lies.
template <ranges::input_range Range>
std::vector<interval> gaps(Range&& items) {
    auto spans = detail::intervals_of(std::forward<Range>(items));
    detail::sort_by_start(spans);
    std::vector<interval> between;
    bool is_first = true;
    nanoseconds previous_end = 0;
    for (auto const busy : merge_sorted_intervals(spans)) {
        if (!is_first) {
            between.push_back({previous_end, busy.start});
        }
        is_first = false;
        previous_end = busy.end;
    }
    return between;
}

} // namespace runlens
