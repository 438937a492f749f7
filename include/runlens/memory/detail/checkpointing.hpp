#pragma once

// Finds a model's layers by the stacks that recur, and changes the requests as checkpointing would.

#include <runlens/memory/detail/workload.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The activations of one step's forward pass whose stacks recur in it, in order of birth. Those of
/// the embedding, the head and the loss do not.
struct repeated_activations {
    std::vector<std::size_t> requests{};
    /// The greatest count of which most of their bytes' counts are multiples; 0 if none is.
    std::int64_t layers = 0;
};

/// In a pass that was cut short, the last layer may lack some of its allocations.
inline bool recurs_in_each(std::int64_t count, std::int64_t layers, bool is_cut) {
    auto const per_layer = (count + layers - 1) / layers;
    return count >= per_layer * (is_cut ? layers - 1 : layers);
}

inline repeated_activations find_repeated(std::vector<memory_request> const& requests,
                                          std::vector<std::size_t> const& of_step, bool is_cut) {
    struct stack_use {
        std::int64_t count = 0;
        double bytes = 0;
    };
    std::map<std::uint32_t, stack_use> uses;
    for (auto const i : of_step) {
        auto& use = uses[requests[i].block.stack];
        ++use.count;
        use.bytes += static_cast<double>(requests[i].block.size);
    }
    std::erase_if(uses, [](auto const& entry) { return entry.second.count < 2; });
    std::map<std::int64_t, double> bytes_by_count;
    double all = 0;
    for (auto const& [stack, use] : uses) {
        bytes_by_count[use.count] += use.bytes;
        all += use.bytes;
    }
    repeated_activations found;
    for (auto const& [layers, unused] : bytes_by_count) {
        double explained = 0;
        for (auto const& [count, bytes] : bytes_by_count) {
            explained += recurs_in_each(count, layers, is_cut) ? bytes : 0;
        }
        found.layers = explained >= 0.9 * all ? layers : found.layers;
    }
    for (auto const i : of_step) {
        auto const use = uses.find(requests[i].block.stack);
        if (use != uses.end() &&
            recurs_in_each(use->second.count, std::max<std::int64_t>(found.layers, 1), is_cut)) {
            found.requests.push_back(i);
        }
    }
    return found;
}

inline std::vector<repeated_activations>
repeated_by_step(std::vector<memory_request> const& requests, memory_history const& history) {
    std::map<std::size_t, std::vector<std::size_t>> by_step;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        auto const& block = requests[i].block;
        if (block.kind == memory_kind::activations && requests[i].follows_batch &&
            history.snapshot.stacks[block.stack].phase == memory_phase::forward) {
            by_step[history.passes.step_of(block.born)].push_back(i);
        }
    }
    std::vector<repeated_activations> steps;
    for (auto const& [step, of_step] : by_step) {
        steps.push_back(find_repeated(requests, of_step, step == history.passes.step_ends.size()));
    }
    return steps;
}

/// The event by which `share` of the part's bytes have been allocated, or freed.
inline std::size_t event_at_share(std::vector<memory_request> const& requests,
                                  std::span<std::size_t const> part,
                                  std::size_t memory_block::*event, double share) {
    std::map<std::size_t, double> bytes_by_event;
    double left = 0;
    for (auto const i : part) {
        bytes_by_event[requests[i].block.*event] += static_cast<double>(requests[i].block.size);
        left += share * static_cast<double>(requests[i].block.size);
    }
    for (auto const& [at, bytes] : bytes_by_event) {
        left -= bytes;
        if (left <= 0) {
            return at;
        }
    }
    return no_memory_event;
}

/// One part keeps its input, taken to be of its commonest size. Its other activations are freed as
/// it ends, and made again as its backward pass begins. A few at its edges belong to its
/// neighbours, so those two moments are set by the bulk of its bytes.
inline void checkpoint_part(std::vector<memory_request>& requests,
                            std::span<std::size_t const> part, std::size_t horizon) {
    constexpr double edge = 0.1;
    auto const forward_end = event_at_share(requests, part, &memory_block::born, 1 - edge);
    auto const backward_start = event_at_share(requests, part, &memory_block::freed, edge);
    size_counts sizes;
    for (auto const i : part) {
        ++sizes[requests[i].block.size];
    }
    size_counts input{
        {std::ranges::max_element(sizes, {}, &size_counts::value_type::second)->first, 1}};
    for (auto const i : part) {
        auto again = requests[i];
        if (take_one(input, again.block.size)) {
            continue;
        }
        requests[i].block.freed = std::max(forward_end, again.block.born) + 1;
        if (backward_start < horizon && backward_start <= again.block.freed) {
            again.block.born = backward_start - 1;
            requests.push_back(again);
        }
    }
}

/// Divides the activations into `parts` of about equal bytes.
inline void checkpoint_step(std::vector<memory_request>& requests,
                            std::span<std::size_t const> activations, std::int64_t parts,
                            std::size_t horizon) {
    double all = 0;
    for (auto const i : activations) {
        all += static_cast<double>(requests[i].block.size);
    }
    double so_far = 0;
    double parts_done = 0;
    std::size_t start = 0;
    for (std::size_t i = 0; i < activations.size(); ++i) {
        so_far += static_cast<double>(requests[activations[i]].block.size);
        if (so_far * static_cast<double>(parts) >= all * (parts_done + 1) ||
            i + 1 == activations.size()) {
            checkpoint_part(requests, activations.subspan(start, i + 1 - start), horizon);
            parts_done += 1;
            start = i + 1;
        }
    }
}

} // namespace runlens::detail
