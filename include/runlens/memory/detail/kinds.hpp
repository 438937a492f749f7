#pragma once

// Says what each block is for: by its life among the passes, and failing that by its size.

#include <runlens/memory/detail/blocks.hpp>
#include <runlens/memory/detail/passes.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <span>
#include <vector>

namespace runlens::detail {

/// How many blocks there are of each size.
using size_counts = std::map<std::int64_t, std::int64_t>;

/// Takes one from the count of `size`, if any is left.
inline bool take_one(size_counts& counts, std::int64_t size) {
    auto const found = counts.find(size);
    return found != counts.end() && found->second-- > 0;
}

/// Whether the block is made before all the passes, or before the recording.
inline bool predates_passes(memory_block const& block, pass_table const& table) {
    return block.is_older() || table.passes.empty() || block.born < table.passes.front().begin;
}

/// A forward pass lasts, with the loss after it, until the next pass begins. An inference's ends
/// with its last event.
inline std::size_t end_of_forward_from(std::size_t event, pass_table const& table) {
    auto const pass = table.pass_from(event);
    if (pass == table.passes.end()) {
        return table.horizon;
    }
    if (pass->phase != memory_phase::forward) {
        return pass->begin;
    }
    auto const next = std::next(pass);
    bool const trains = next != table.passes.end() && next->phase == memory_phase::backward;
    return trains ? next->begin : std::min(pass->end, table.horizon);
}

/// For a block that was born in the recording. One that outlives a pass which a failure cut short
/// is left unknown.
inline memory_kind kind_by_life(memory_block const& block, stack_facts const& stack,
                                pass_table const& table) {
    auto const pass = table.pass_from(block.born);
    bool const is_in_pass = pass != table.passes.end() && pass->begin <= block.born;
    if (is_in_pass && pass->phase != memory_phase::forward) {
        if (stack.recomputes) {
            return block.freed < pass->end ? memory_kind::activations : memory_kind::unknown;
        }
        if (block.freed < pass->end) {
            return memory_kind::temporaries;
        }
        if (pass->end > table.horizon) {
            return stack.purpose.value_or(memory_kind::unknown);
        }
        return pass->phase == memory_phase::backward ? memory_kind::gradients
                                                     : memory_kind::optimizer;
    }
    if (stack.purpose) {
        return *stack.purpose;
    }
    if (table.passes.empty()) {
        return memory_kind::unknown;
    }
    if (block.freed < end_of_forward_from(block.born, table)) {
        return memory_kind::temporaries;
    }
    // An input is freed by the next step at the latest. What lasts longer is a cache or a leak.
    auto const step = table.step_of(block.born);
    bool const lasts =
        step + 1 < table.step_ends.size() && block.freed >= table.step_ends[step + 1];
    bool const may_be_weight = predates_passes(block, table) && block.freed >= table.horizon;
    bool const is_before_update =
        pass != table.passes.end() && pass->phase == memory_phase::optimizer;
    if (lasts || may_be_weight || pass == table.passes.end()) {
        return memory_kind::unknown;
    }
    return is_before_update ? memory_kind::temporaries : memory_kind::activations;
}

/// A recording that begins within a step lacks the births of that step's first activations.
inline bool is_freed_by_first_backward(memory_block const& block, pass_table const& table) {
    auto const pass = table.pass_from(block.freed);
    return pass != table.passes.end() && pass->begin <= block.freed &&
           pass->phase == memory_phase::backward && table.step_of(block.freed) == 0;
}

/// A stack without its block's life: the block is older than the recording, and still alive.
inline memory_kind kind_by_stack(stack_facts const& stack) {
    switch (stack.phase) {
    case memory_phase::backward:
        return memory_kind::gradients;
    case memory_phase::optimizer:
        return memory_kind::optimizer;
    default:
        return stack.purpose.value_or(memory_kind::unknown);
    }
}

/// The sizes of one set of gradients, which are those of the parameters.
inline size_counts gradient_sizes(std::span<memory_block const> blocks, pass_table const& table,
                                  std::span<stack_facts const> stacks) {
    bool const starts_in_backward =
        !table.passes.empty() && table.passes.front().phase == memory_phase::backward;
    std::map<std::size_t, size_counts> by_step;
    for (auto const& block : blocks) {
        if (block.kind == memory_kind::gradients && !stacks[block.stack].purpose) {
            ++by_step[!block.is_older()    ? table.step_of(block.born)
                      : starts_in_backward ? 0
                                           : no_memory_event][block.size];
        }
    }
    size_counts most;
    for (auto const& [step, counts] : by_step) {
        for (auto const& [size, count] : counts) {
            most[size] = std::max(most[size], count);
        }
    }
    return most;
}

/// Blocks from before the passes, of a gradient's size: one that is freed is an earlier gradient,
/// or state that the optimizer replaces. Of those that last, the first are the parameters, and any
/// more are state.
inline void match_to_gradients(std::span<memory_block> blocks, pass_table const& table,
                               size_counts const& gradients) {
    auto unclaimed = gradients;
    for (auto const& block : blocks) {
        if (block.kind == memory_kind::parameters && block.freed >= table.horizon) {
            take_one(unclaimed, block.size);
        }
    }
    for (auto& block : blocks) {
        if (block.kind != memory_kind::unknown || !predates_passes(block, table) ||
            !gradients.contains(block.size)) {
            continue;
        }
        auto const pass = table.pass_from(block.freed);
        bool const is_in_pass = pass != table.passes.end() && pass->begin <= block.freed;
        if (block.is_older() && pass != table.passes.end()) {
            block.kind = is_in_pass && pass->phase == memory_phase::optimizer
                             ? memory_kind::optimizer
                             : memory_kind::gradients;
        } else if (take_one(unclaimed, block.size)) {
            block.kind = memory_kind::parameters;
        } else if (block.is_older() && block.stack == 0 && table.has(memory_phase::optimizer)) {
            block.kind = memory_kind::optimizer;
        }
    }
}

/// Gradients that are added to in place are never allocated. The sizes of the state that the
/// optimizer makes then tell the weights, of which the older blocks that last are two sets.
inline void match_to_state(std::span<memory_block> blocks, pass_table const& table) {
    size_counts seen;
    for (auto const& block : blocks) {
        if (block.kind == memory_kind::optimizer && !block.is_older()) {
            seen[block.size] = 0;
        }
    }
    for (auto& block : blocks) {
        if (block.kind == memory_kind::unknown && block.is_older() && seen.contains(block.size)) {
            block.kind = block.freed < table.horizon   ? memory_kind::optimizer
                         : seen[block.size]++ % 2 == 0 ? memory_kind::parameters
                                                       : memory_kind::gradients;
        }
    }
}

/// What a pass that was cut short had made is a gradient, or state, if a weight has its size.
inline void settle_cut_pass(std::span<memory_block> blocks, pass_table const& table,
                            size_counts weights) {
    auto const& cut = table.passes.back();
    for (auto& block : blocks) {
        if (block.kind == memory_kind::unknown && !block.is_older() && block.born >= cut.begin) {
            bool const is_gradient =
                cut.phase == memory_phase::backward && take_one(weights, block.size);
            block.kind = is_gradient ? memory_kind::gradients : memory_kind::temporaries;
        }
    }
}

/// The sizes of the parameters; or, if none is known, of the gradients.
inline size_counts weight_sizes(std::span<memory_block const> blocks, pass_table const& table,
                                std::span<stack_facts const> stacks) {
    size_counts sizes;
    for (auto const& block : blocks) {
        if (block.kind == memory_kind::parameters && !table.passes.empty() &&
            block.is_alive_after(table.passes.front().begin)) {
            ++sizes[block.size];
        }
    }
    return sizes.empty() ? gradient_sizes(blocks, table, stacks) : sizes;
}

inline void assign_kinds(std::span<memory_block> blocks, pass_table const& table,
                         std::span<stack_facts const> stacks) {
    for (auto& block : blocks) {
        auto const& stack = stacks[block.stack];
        block.kind = !block.is_older()                          ? kind_by_life(block, stack, table)
                     : is_freed_by_first_backward(block, table) ? memory_kind::activations
                                                                : kind_by_stack(stack);
    }
    if (auto const gradients = gradient_sizes(blocks, table, stacks); !gradients.empty()) {
        match_to_gradients(blocks, table, gradients);
    } else {
        match_to_state(blocks, table);
    }
    if (table.ends_in_failure && table.has_stacks) {
        settle_cut_pass(blocks, table, weight_sizes(blocks, table, stacks));
    }
}

} // namespace runlens::detail
