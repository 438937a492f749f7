#pragma once

#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

inline nanoseconds within_time_range(nanoseconds time) {
    return std::clamp(time, -greatest_time, greatest_time);
}

inline nanoseconds base_time_of(capture_logs const& capture, std::size_t member) {
    return within_time_range(capture.logs[member]->base_time.value_or(0));
}

RUNLENS_INLINE std::optional<nanoseconds> on_common_clock(capture_logs const& capture,
                                                          clock_offsets const& clocks,
                                                          std::size_t member, nanoseconds time) {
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

RUNLENS_INLINE clock_offsets estimate_clocks(capture_logs const& capture, bool with_transfers) {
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
