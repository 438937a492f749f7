#pragma once

// Interval algebra: `events | merge_intervals`, and measures of the result.

#include <runlens/core/detail/host_only.hpp>
#include <runlens/trace/time.hpp>

#include <range/v3/functional/pipeable.hpp>
#include <range/v3/range/concepts.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace runlens {

/// The times `[start, end)`.
struct interval {
    nanoseconds start = 0;
    nanoseconds end = 0;

    friend bool operator==(interval const&, interval const&) = default;
};

constexpr nanoseconds length(interval span) {
    return span.end - span.start;
}

/// The interval of anything with `start` and `end`, or `start` and `duration`, or of a pair.
template <class T>
constexpr interval interval_of(T const& item) {
    if constexpr (requires { item.end - item.start; }) {
        return {item.start, item.end};
    } else if constexpr (requires { item.start + item.duration; }) {
        return {item.start, item.start + item.duration};
    } else {
        static_assert(
            requires { item.second - item.first; },
            "give this type `start` and `end`, or transform it to runlens::interval first");
        return {item.first, item.second};
    }
}

namespace detail {

/// Widens `whole`, which starts empty, to take in `part`.
constexpr void widen(std::optional<interval>& whole, interval part) {
    whole = {std::min(whole.value_or(part).start, part.start),
             std::max(whole.value_or(part).end, part.end)};
}

/// None of `spans` may end before it starts.
inline std::vector<interval> merge_in_place(std::vector<interval> spans) {
    auto const by_start = [](interval a, interval b) { return a.start < b.start; };
    if (!std::is_sorted(spans.begin(), spans.end(), by_start)) {
        std::sort(spans.begin(), spans.end(), by_start);
    }
    // A fold over the greatest end so far. views::chunk_by would not do: it compares only
    // neighbours, and so would split [0,10) [1,2) [5,6).
    std::size_t kept = 0;
    for (auto const span : spans) {
        if (kept > 0 && span.start <= spans[kept - 1].end) {
            spans[kept - 1].end = std::max(spans[kept - 1].end, span.end);
        } else {
            spans[kept++] = span;
        }
    }
    spans.resize(kept);
    return spans;
}

struct merge_intervals_step {
    template <ranges::input_range Range>
    std::vector<interval> operator()(Range&& items) const {
        std::vector<interval> spans;
        for (auto&& item : items) {
            if (auto const span = runlens::interval_of(item); span.start <= span.end) {
                spans.push_back(span);
            }
        }
        return merge_in_place(std::move(spans));
    }
};

} // namespace detail

/// The union of a range's intervals, as a sorted vector of intervals that do not touch. Call it, or
/// end a range-v3 pipeline with it. An interval of zero length that touches no other is kept; one
/// that ends before it starts covers nothing.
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
        ++(a->end < b->end ? a : b);
    }
    return common;
}

/// The stretches between the first start and the last end that no interval covers, in order. An
/// interval of zero length divides the gap in which it lies.
template <ranges::input_range Range>
std::vector<interval> gaps(Range&& items) {
    auto const merged = merge_intervals(std::forward<Range>(items));
    std::vector<interval> between;
    for (std::size_t i = 1; i < merged.size(); ++i) {
        between.push_back({merged[i - 1].end, merged[i].start});
    }
    return between;
}

} // namespace runlens
