#pragma once

// The typical step of one rank.

#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/detail/step_timing.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The place of the whole step of median time, if there is a whole step.
inline std::optional<std::size_t> median_step(shared_indices const& shared) {
    std::vector<std::pair<nanoseconds, std::size_t>> by_time;
    auto const& timed = shared.timed_steps();
    for (std::size_t i = 0; i < timed.size(); ++i) {
        if (!timed[i].cut_short) {
            by_time.emplace_back(length(timed[i].span), i);
        }
    }
    std::sort(by_time.begin(), by_time.end());
    return by_time.empty() ? std::nullopt : std::optional{by_time[(by_time.size() - 1) / 2].second};
}

} // namespace runlens::detail
