#pragma once

// How long each member of one collective waited, and for whom.

#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace runlens::detail {

struct collective_waits {
    std::vector<nanoseconds> waits{}; ///< One for each participant.
    std::size_t last = 0;             ///< The place among them of the one that arrived last.
};

/// All leave together, so the one with the shortest duration arrived last.
inline collective_waits waits_by_duration(participants const& members) {
    auto const last =
        std::ranges::min_element(members, {}, [](auto const& one) { return one.call->duration; });
    collective_waits result{.last = static_cast<std::size_t>(last - members.begin())};
    for (auto const& one : members) {
        result.waits.push_back(one.call->duration - last->call->duration);
    }
    return result;
}

/// A member that had left before the last one came, as far as the clocks can tell, did not wait for
/// it. Nothing if a member's clock is not known.
inline std::optional<collective_waits> waits_by_start(participants const& members,
                                                      capture_logs const& capture,
                                                      clock_offsets const& clocks) {
    std::vector<nanoseconds> starts;
    for (auto const& one : members) {
        auto const start = on_common_clock(capture, clocks, one.member, one.call->start);
        if (!start) {
            return std::nullopt;
        }
        starts.push_back(*start);
    }
    auto const latest = std::max_element(starts.begin(), starts.end());
    collective_waits result{.last = static_cast<std::size_t>(latest - starts.begin())};
    auto const bound_of = [&](std::size_t i) { return clocks[members[i].member].value().bound; };
    for (std::size_t i = 0; i < members.size(); ++i) {
        auto const duration = members[i].call->duration;
        auto const ahead = *latest - starts[i];
        bool const stayed = ahead - duration <= saturating_add(bound_of(i), bound_of(result.last));
        result.waits.push_back(stayed ? std::min(ahead, duration) : 0);
    }
    return result;
}

/// Nothing for a call that has no match, or that cannot be judged.
inline std::optional<collective_waits>
waits_in(participants const& members, capture_logs const& capture, clock_offsets const& clocks) {
    if (members.size() < 2) {
        return std::nullopt;
    }
    return members.front().series->pattern == collective_pattern::rooted
               ? waits_by_start(members, capture, clocks)
               : waits_by_duration(members);
}

} // namespace runlens::detail
