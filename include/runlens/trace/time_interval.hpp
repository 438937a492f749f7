#pragma once

/// @file
/// A stretch of time. trace/interval.hpp merges and measures many of them.

#include <runlens/trace/time.hpp>

#include <type_traits>

namespace runlens {

/// The times `[start, end)`.
struct interval {
    nanoseconds start = 0; ///< This moment is inside the interval.
    nanoseconds end = 0;   ///< This moment is the first after it.

    /// Compares both ends, so empty intervals at different times differ.
    friend bool operator==(interval const&, interval const&) = default;
};

/// Is negative if the interval ends before it starts.
constexpr nanoseconds length(interval span) {
    return span.end - span.start;
}

/// The interval of anything with `start` and `end`, or `start` and `duration`, or of a pair. The
/// times must be integers.
template <class T>
constexpr interval interval_of(T const& item) {
    auto const between = []<class Start, class End>(Start start, End end) {
        static_assert(!std::is_floating_point_v<Start> && !std::is_floating_point_v<End>,
                      "intervals are in whole numbers; round these times to runlens::nanoseconds");
        return interval{static_cast<nanoseconds>(start), static_cast<nanoseconds>(end)};
    };
    if constexpr (requires { item.end - item.start; }) {
        return between(item.start, item.end);
    } else if constexpr (requires { item.start + item.duration; }) {
        return between(item.start, item.start + item.duration);
    } else {
        static_assert(
            requires { item.second - item.first; },
            "give this type `start` and `end`, or transform it to runlens::interval first");
        return between(item.first, item.second);
    }
}

} // namespace runlens
