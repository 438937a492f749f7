#pragma once

// Adds the step that a recording lacks: the one that failed, or the first with optimizer state.

#include <runlens/memory/detail/workload.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace runlens::detail {

inline bool is_made_each_step(memory_block const& block) {
    return block.kind == memory_kind::activations || block.kind == memory_kind::temporaries ||
           block.kind == memory_kind::gradients;
}

/// Whether no step is there from its start to its end, so that the real peak may be higher.
inline bool lacks_a_whole_step(memory_history const& history) {
    auto const& table = history.passes;
    bool const began_earlier = std::ranges::any_of(history.blocks, [](auto const& block) {
        return block.is_older() && block.kind == memory_kind::activations;
    });
    return table.ends_in_failure && table.step_ends.size() <= (began_earlier ? 1U : 0U);
}

/// The size of the batch in the step that failed, over that in the step before, by the activations
/// that the same lines made in both.
inline double growth_of_batch(memory_history const& history) {
    auto const steps = history.passes.step_ends.size();
    std::vector<memory_block const*> earlier;
    std::size_t matched = 0;
    double before = 0;
    double after = 0;
    for (auto const& block : history.blocks) {
        if (block.kind != memory_kind::activations || block.is_older()) {
            continue;
        }
        auto const step = history.passes.step_of(block.born);
        if (step + 1 == steps) {
            earlier.push_back(&block);
        } else if (step == steps && matched < earlier.size() &&
                   earlier[matched]->stack == block.stack) {
            before += static_cast<double>(earlier[matched++]->size);
            after += static_cast<double>(block.size);
        }
    }
    return before > 0 ? std::min(after / before, 1000.0) : 1;
}

/// Repeats the last whole step after all else, with the batch that the failed one had. The
/// optimizer makes its state at the end of the first step, so that alone needs less than any later
/// one.
inline std::vector<memory_request> with_a_steady_step(std::vector<memory_request> requests,
                                                      memory_history const& history) {
    constexpr double largest_size = 1e15;
    auto const& table = history.passes;
    auto const steps = table.step_ends.size();
    if (steps == 0 || (steps > 1 && !table.ends_in_failure)) {
        return requests;
    }
    auto const after_all = history.recorded.events.size() + 2;
    auto const growth = growth_of_batch(history);
    for (std::size_t i = 0, recorded = requests.size(); i < recorded; ++i) {
        auto again = requests[i];
        auto& block = again.block;
        if (!is_made_each_step(block) || block.is_older() ||
            table.step_of(block.born) + 1 < steps) {
            continue;
        }
        requests[i].block.freed = std::min(block.freed, after_all - 1);
        if (table.step_of(block.born) < steps) {
            block.born += after_all;
            block.freed += block.freed == no_memory_event ? 0 : after_all;
            block.size = std::llround(
                std::min(static_cast<double>(block.size) * (again.follows_batch ? growth : 1),
                         largest_size));
            requests.push_back(again);
        }
    }
    return requests;
}

} // namespace runlens::detail
