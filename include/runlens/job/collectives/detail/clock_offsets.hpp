#pragma once

// The members of an all-reduce and its like leave it at about the same moment, so the differences
// between their ends show the differences between their clocks.

#include <runlens/job/collectives/detail/collective_matching.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

struct clock_offset {
    nanoseconds ahead = 0; ///< After the base time.
    nanoseconds bound = 0; ///< Nine in ten of the samples lie this near to it.
};

/// By member. A member that no chain of collectives ties to the first has none.
using clock_offsets = std::vector<std::optional<clock_offset>>;

inline nanoseconds within_time_range(nanoseconds time) {
    return std::clamp(time, -greatest_time, greatest_time);
}

inline nanoseconds base_time_of(capture_logs const& capture, std::size_t member) {
    return within_time_range(capture.logs[member]->base_time.value_or(0));
}

/// A time of one member, on the clock of the first. Nothing if its clock is not known.
inline std::optional<nanoseconds> on_common_clock(capture_logs const& capture,
                                                  clock_offsets const& clocks, std::size_t member,
                                                  nanoseconds time) {
    auto const& clock = clocks[member];
    if (!clock) {
        return std::nullopt;
    }
    auto const base = base_time_of(capture, member) - base_time_of(capture, 0);
    return within_time_range(saturating_add(saturating_add(time, base), -clock->ahead));
}

/// The median, and the distance from it that takes in nine in ten.
inline clock_offset typical_difference(std::vector<nanoseconds> samples) {
    std::sort(samples.begin(), samples.end());
    auto const middle = samples[samples.size() / 2];
    for (auto& sample : samples) {
        sample = saturating_add(std::max(sample, middle), -std::min(sample, middle));
    }
    std::sort(samples.begin(), samples.end());
    return {middle, samples[samples.size() * 9 / 10]};
}

/// For each member, how far the clocks of those that it met are ahead of its own.
inline std::vector<std::map<std::size_t, clock_offset>> direct_offsets(capture_logs const& capture,
                                                                       bool with_transfers) {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<nanoseconds>> samples;
    auto const end = [](participant const& one) { return one.call->start + one.call->duration; };
    for_each_collective(capture, [&](participants const& members) {
        auto const& first = members.front();
        if (first.series->pattern == collective_pattern::leave_together ||
            (with_transfers && is_point_to_point(first.series->pattern))) {
            for (auto const& other : std::span{members}.subspan(1)) {
                samples[{first.member, other.member}].push_back(end(other) - end(first));
            }
        }
    });
    std::vector<std::map<std::size_t, clock_offset>> links(capture.logs.size());
    for (auto& [pair, differences] : samples) {
        auto const [from, to] = pair;
        auto const [difference, bound] = typical_difference(std::move(differences));
        auto const ahead = within_time_range(
            saturating_add(difference, base_time_of(capture, to) - base_time_of(capture, from)));
        links[from][to] = {ahead, bound};
        links[to][from] = {-ahead, bound};
    }
    return links;
}

/// Walks outward from the lowest rank that has a match, across groups; bounds add up on the way.
/// A send and its receive mostly end together too, which `with_transfers` makes use of.
inline clock_offsets estimate_clocks(capture_logs const& capture, bool with_transfers = false) {
    auto const links = direct_offsets(capture, with_transfers);
    clock_offsets clocks(links.size());
    auto const first =
        std::find_if(links.begin(), links.end(), [](auto const& own) { return !own.empty(); });
    if (first == links.end()) {
        return clocks;
    }
    std::deque pending{static_cast<std::size_t>(first - links.begin())};
    clocks[pending.front()] = clock_offset{};
    for (; !pending.empty(); pending.pop_front()) {
        auto const from = clocks[pending.front()].value();
        for (auto const& [member, link] : links[pending.front()]) {
            if (!clocks[member]) {
                clocks[member] = {within_time_range(from.ahead + link.ahead),
                                  saturating_add(from.bound, link.bound)};
                pending.push_back(member);
            }
        }
    }
    return clocks;
}

} // namespace runlens::detail
