#pragma once

// Puts the ranks of a summary on one clock.

#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>

namespace runlens::detail {

inline nanoseconds base_time_of(rank_summary const& rank) {
    return std::clamp(rank.base_time_ns.value_or(0), nanoseconds{0}, greatest_time);
}

/// What to add to the rank's times, to get those of the lowest rank's clock counted from `base`.
inline nanoseconds clock_shift(rank_summary const& rank, nanoseconds base) {
    auto const offset =
        rank.waits.empty()
            ? 0
            : std::max(rank.waits.front().clock_offset_ns.value_or(0), -greatest_time);
    return saturating_add(base_time_of(rank) - base, -offset);
}

} // namespace runlens::detail
