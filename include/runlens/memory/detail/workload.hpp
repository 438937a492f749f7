#pragma once

// A run as the allocator sees it: a list of requests, each of which follows the batch or does not.

#include <runlens/memory/detail/history.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

struct memory_request {
    memory_block block{};
    bool follows_batch = false;
};

/// Autocast copies a weight just before the product, so the same line goes on to allocate the
/// result. A norm's few statistics are too small to pass for that.
inline bool precedes_a_product(memory_history const& history, std::size_t place) {
    constexpr std::size_t most_between = 4;
    auto const& blocks = history.blocks;
    for (auto next = place + 1; next < std::min(blocks.size(), place + most_between); ++next) {
        if (blocks[next].is_older()) {
            continue;
        }
        if (history.site_of(blocks[next]) != history.site_of(blocks[place])) {
            return false;
        }
        if (blocks[next].size >= blocks[place].size / 64) {
            return true;
        }
    }
    return false;
}

/// The places of the activations that are autocast's half-size copies of weights. There are none
/// unless those of one step match most of the weights' bytes.
inline std::vector<std::size_t> find_casts(memory_history const& history,
                                           size_counts const& weights) {
    double all = 0;
    for (auto const& [size, count] : weights) {
        all += static_cast<double>(size) * static_cast<double>(count);
    }
    std::vector<std::size_t> casts;
    std::map<std::size_t, size_counts> uncast_by_step;
    std::map<std::size_t, double> cast_by_step;
    for (std::size_t i = 0; i < history.blocks.size(); ++i) {
        auto const& block = history.blocks[i];
        if (block.kind == memory_kind::activations && weights.contains(2 * block.size) &&
            precedes_a_product(history, i)) {
            auto const step = history.passes.step_of(block.born);
            if (take_one(uncast_by_step.try_emplace(step, weights).first->second, 2 * block.size)) {
                casts.push_back(i);
                cast_by_step[step] += 2 * static_cast<double>(block.size);
            }
        }
    }
    bool const is_autocast = std::ranges::any_of(
        cast_by_step, [&](auto const& entry) { return entry.second > 0.6 * all; });
    return is_autocast ? casts : std::vector<std::size_t>{};
}

/// Activations follow the batch, but for copies of the weights. So do temporaries outside the
/// optimizer, but for those that only a weight's size explains. The request that failed is the
/// last.
inline std::vector<memory_request> requests_of(memory_history const& history) {
    auto weight_sized = weight_sizes(history.blocks, history.passes, history.snapshot.stacks);
    std::vector<memory_request> requests;
    requests.reserve(history.blocks.size() + 1);
    for (auto const& block : history.blocks) {
        requests.push_back({block, block.kind == memory_kind::activations});
    }
    for (auto const place : find_casts(history, weight_sized)) {
        requests[place].follows_batch = false;
        ++weight_sized[requests[place].block.size];
    }
    for (auto const& [block, follows_batch] : requests) {
        if (follows_batch) {
            weight_sized.erase(block.size);
        }
    }
    if (auto const at = history.passes.horizon; history.passes.ends_in_failure) {
        auto const& failed = history.recorded.events[at];
        requests.push_back(
            {{0, failed.size, at, at + 1, failed.stack, failed.pool, memory_kind::temporaries}});
    }
    for (auto& [block, follows_batch] : requests) {
        follows_batch |= block.kind == memory_kind::temporaries &&
                         history.snapshot.stacks[block.stack].phase != memory_phase::optimizer &&
                         !weight_sized.contains(block.size);
    }
    return requests;
}

/// As FSDP does: each rank keeps its share, and has two layers' parameters and one layer's
/// gradients whole.
inline void shard_requests(std::vector<memory_request>& requests, memory_history const& history,
                           std::int64_t ranks, std::int64_t layers) {
    double parameters = 0;
    double largest = 0;
    for (auto const& [size, count] :
         weight_sizes(history.blocks, history.passes, history.snapshot.stacks)) {
        parameters += static_cast<double>(size) * static_cast<double>(count);
        largest = static_cast<double>(size);
    }
    for (auto& [block, follows_batch] : requests) {
        if (block.kind <= memory_kind::optimizer ||
            history.snapshot.stacks[block.stack].phase == memory_phase::optimizer) {
            block.size = (block.size + ranks - 1) / ranks;
        }
    }
    auto const layer = std::max(layers > 0 ? parameters / static_cast<double>(layers) : 0, largest);
    for (int whole = 0; whole < 3 && ranks > 1; ++whole) {
        requests.push_back({{.size = std::llround(layer), .kind = memory_kind::parameters}});
    }
}

} // namespace runlens::detail
