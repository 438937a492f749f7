#pragma once

// What a straggler did that its peers did not.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A time in nanoseconds, which may have grown past their range as a double.
inline nanoseconds rounded_time(double time) {
    constexpr auto limit = static_cast<double>(greatest_time) / 2;
    return std::llround(std::clamp(time, -limit, limit));
}

/// The lower median over `count` peers, of which those with no entry spent nothing.
inline double typical_of(std::vector<double> times, std::size_t count) {
    times.resize(count);
    return lower_median(std::move(times));
}

/// For each activity of `own`, the time beyond the median peer, greatest first. A peer that
/// recorded another number of steps is scaled.
inline std::vector<rank_activity> beyond_peers(collective_log const& own,
                                               std::vector<collective_log const*> const& peers) {
    std::map<std::pair<activity_kind, std::string_view>, std::vector<double>> theirs;
    for (auto const* const peer : peers) {
        double const scale =
            own.steps.empty() ? 1
                              : ratio(std::ssize(own.steps), std::ssize(peer->steps)).value_or(1);
        for (auto const& activity : peer->activities) {
            theirs[{activity.kind, activity.name}].push_back(scale *
                                                             static_cast<double>(activity.time_ns));
        }
    }
    auto excess = own.activities;
    for (auto& activity : excess) {
        activity.time_ns -=
            rounded_time(typical_of(theirs[{activity.kind, activity.name}], peers.size()));
    }
    std::stable_sort(excess.begin(), excess.end(),
                     [](auto const& a, auto const& b) { return a.time_ns > b.time_ns; });
    return excess;
}

/// How long after the earliest peer the member began its first step, if that was after most peers.
inline std::optional<nanoseconds> late_start_of(std::size_t member,
                                                std::vector<std::size_t> const& peers,
                                                capture_logs const& capture,
                                                clock_offsets const& clocks) {
    auto const& steps = capture.logs[member]->steps;
    if (steps.empty()) {
        return std::nullopt;
    }
    auto const own = on_common_clock(capture, clocks, member, steps.front().host_start);
    if (!own) {
        return std::nullopt;
    }
    std::vector<nanoseconds> earlier;
    for (auto const peer : peers) {
        for (auto const& step : capture.logs[peer]->steps) {
            auto const start = on_common_clock(capture, clocks, peer, step.host_start);
            if (start && *start < *own && step.number == steps.front().number) {
                earlier.push_back(*own - *start);
            }
        }
    }
    return 2 * earlier.size() > peers.size() ? std::optional{std::ranges::max(earlier)}
                                             : std::nullopt;
}

/// The greatest few of `excess`, and what all the rest of each kind add up to. A slow GPU is a
/// little slower in every kernel.
inline std::vector<rank_activity> greatest_and_rest(std::vector<rank_activity> excess) {
    constexpr std::size_t most_named = 3;
    rank_activity kernels{activity_kind::kernel, "(others)"};
    rank_activity host{activity_kind::host, "(others)"};
    for (std::size_t i = most_named; i < excess.size(); ++i) {
        auto& rest = excess[i].kind == activity_kind::kernel ? kernels : host;
        rest.time_ns = saturating_add(rest.time_ns, excess[i].time_ns);
    }
    excess.resize(std::min(excess.size(), most_named));
    excess.insert(excess.end(), {kernels, host});
    return excess;
}

/// Greatest first. What is small beside the greatest, or beside the `lateness` that it is to
/// explain, is left out; so there may be none.
inline std::vector<rank_activity> causes_of(std::size_t member, double lateness,
                                            std::vector<std::size_t> const& peers,
                                            capture_logs const& capture,
                                            clock_offsets const& clocks) {
    constexpr nanoseconds least_of_the_greatest = 10;
    constexpr nanoseconds least_of_the_lateness = 20;
    if (peers.empty()) {
        return {};
    }
    std::vector<collective_log const*> logs;
    for (auto const peer : peers) {
        logs.push_back(capture.logs[peer]);
    }
    auto causes = greatest_and_rest(beyond_peers(*capture.logs[member], logs));
    if (auto const late = late_start_of(member, peers, capture, clocks)) {
        causes.push_back({activity_kind::late_start, "its first step", *late});
    }
    std::stable_sort(causes.begin(), causes.end(),
                     [](auto const& a, auto const& b) { return a.time_ns > b.time_ns; });
    auto const least = std::max({causes.front().time_ns / least_of_the_greatest,
                                 rounded_time(lateness) / least_of_the_lateness, nanoseconds{1}});
    std::erase_if(causes, [&](auto const& cause) { return cause.time_ns < least; });
    return causes;
}

} // namespace runlens::detail
