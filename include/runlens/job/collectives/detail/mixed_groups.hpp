#pragma once

// Traces that name no process groups are matched as one. This notices when that cannot be right.

#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>

namespace runlens::detail {

/// Whether a member had left well before another arrived, which no all-reduce or its like allows.
inline bool left_before_all_arrived(participants const& members, capture_logs const& capture,
                                    clock_offsets const& clocks) {
    constexpr nanoseconds greatest_clock_error = 200'000;
    auto last_start = -greatest_time;
    auto first_end = greatest_time;
    for (auto const& one : members) {
        if (auto const start = on_common_clock(capture, clocks, one.member, one.call->start)) {
            last_start = std::max(last_start, *start);
            first_end = std::min(first_end, saturating_add(*start, one.call->duration));
        }
    }
    return last_start > saturating_add(first_end, greatest_clock_error);
}

/// Counts the collectives that were matched without a group, and those that cannot have been one.
struct group_check {
    std::int64_t matched = 0;
    std::int64_t impossible = 0;

    void add(participants const& members, capture_logs const& capture,
             clock_offsets const& clocks) {
        auto const& series = *members.front().series;
        if (members.size() > 2 && series.group.empty() &&
            series.pattern == collective_pattern::leave_together) {
            ++matched;
            impossible += left_before_all_arrived(members, capture, clocks) ? 1 : 0;
        }
    }

    /// A few may be the doing of a clock that drifts, or of a capture's ragged ends.
    [[nodiscard]] bool groups_are_mixed() const {
        constexpr std::int64_t one_in = 10;
        return impossible > 1 && one_in * impossible > matched;
    }
};

} // namespace runlens::detail
