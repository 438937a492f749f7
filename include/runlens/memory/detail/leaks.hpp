#pragma once

// Finds the lines whose memory grows from step to step.

#include <runlens/memory/detail/history.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Warm-up makes a line grow in two steps at most: its first, and the one after DDP's first.
inline constexpr std::size_t least_growing_steps = 3;

/// What one line allocated in the whole steps.
struct site_growth {
    /// The most ends of steps that any block lived through and was still freed.
    std::size_t longest_life = 0;
    /// Bytes that are never freed, by their step from 1; 0 for those older than the recording.
    std::map<std::size_t, std::int64_t> survivors{};
    /// The bytes alive at the ends of the last steps, latest first.
    std::array<std::int64_t, 7> recent_levels{};
};

/// Blocks that pile up: in three steps or more, one of them recent, the line made blocks that have
/// outlived all that it ever freed. A queue of bounded length frees its oldest, and so is none.
inline std::optional<memory_leak> leak_of_blocks(site_growth const& site, std::size_t steps) {
    auto const judged_steps = steps - std::min(site.longest_life, steps);
    std::vector<std::pair<std::size_t, std::int64_t>> const kept{
        site.survivors.begin(), site.survivors.upper_bound(judged_steps)};
    if (kept.size() < least_growing_steps || 3 * kept.back().first < 2 * judged_steps) {
        return std::nullopt;
    }
    std::int64_t bytes = 0;
    for (auto const& [step, size] : kept) {
        bytes += size;
    }
    // The first step may have kept a cache too.
    return memory_leak{(bytes - kept.front().second) /
                           static_cast<std::int64_t>(kept.back().first - kept.front().first),
                       bytes};
}

/// One block that is replaced by a larger, as by `torch.cat`. Batches of varying length would rise
/// six times in a row once in 5,040 runs.
inline std::optional<memory_leak> leak_of_size(site_growth const& site, std::size_t steps) {
    auto const& levels = site.recent_levels;
    if (steps < levels.size() ||
        std::ranges::adjacent_find(levels, std::less_equal{}) != levels.end()) {
        return std::nullopt;
    }
    return memory_leak{(levels.front() - levels.back()) / (std::ssize(levels) - 1), levels.front()};
}

/// Fills in `growth` and `leaks`. Growth that would take 10,000 steps to double the peak is none.
inline void judge_growth(device_memory& result, memory_history const& history) {
    auto const& ends = history.passes.step_ends;
    auto const steps = ends.size();
    if (steps < least_growing_steps) {
        return;
    }
    std::vector<site_growth> sites(history.snapshot.sites.size());
    std::vector<std::int64_t> levels(steps + 1); // At first the changes; then the steps' ends.
    for (auto const& block : history.blocks) {
        auto const born = block.is_older() ? 0 : history.passes.step_of(block.born);
        auto const freed = history.passes.step_of(block.freed);
        levels[born] += block.size;
        levels[freed] -= block.size;
        if ((block.is_older() && block.stack == 0) || born == freed) {
            continue;
        }
        auto& site = sites[history.site_of(block)];
        if (freed == steps) {
            site.survivors[block.is_older() ? 0 : born + 1] += block.size;
        } else {
            site.longest_life = std::max(site.longest_life, freed - born);
        }
        for (auto ago = steps - freed; ago < std::min(steps - born, site.recent_levels.size());
             ++ago) {
            site.recent_levels.at(ago) += block.size;
        }
    }
    std::partial_sum(levels.begin(), levels.end(), levels.begin());
    auto const negligible = result.peak_allocated_bytes / 10'000;
    std::int64_t rate = 0;
    for (std::size_t i = 0; i < sites.size(); ++i) {
        auto leak = leak_of_blocks(sites[i], steps);
        leak = leak ? leak : leak_of_size(sites[i], steps);
        if (leak) {
            leak->where = history.snapshot.sites[i];
            rate += leak->bytes_per_step;
            result.leaks.push_back(*leak);
        }
    }
    std::ranges::stable_sort(result.leaks, std::greater{}, &memory_leak::bytes_per_step);
    if (rate > negligible) {
        result.growth = growth_verdict::leak;
        return;
    }
    result.leaks.clear();
    auto const earlier = *std::max_element(levels.begin(), levels.end() - 2);
    result.growth =
        levels[steps - 1] - earlier <= negligible ? growth_verdict::none : growth_verdict::unknown;
}

} // namespace runlens::detail
