#pragma once

// Applies the user's changes to a run's requests, and says what they would need.

#include <runlens/memory/detail/check_replay.hpp>
#include <runlens/memory/detail/checkpointing.hpp>
#include <runlens/memory/detail/memory_wording.hpp>
#include <runlens/memory/detail/request_replay.hpp>
#include <runlens/memory/detail/workload.hpp>
#include <runlens/memory/memory_options.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline bool has_kind(memory_history const& history, memory_kind kind) {
    return std::ranges::find(history.blocks, kind, &memory_block::kind) != history.blocks.end();
}

/// Why the snapshot cannot support the change, if it cannot.
inline std::optional<std::string> obstacle_to(memory_change_kind change,
                                              memory_history const& history) {
    using enum memory_change_kind;
    if (history.recorded.events.empty()) {
        return memory_words::no_events;
    }
    if (change != expandable && !has_kind(history, memory_kind::activations)) {
        return history.passes.has_stacks ? memory_words::no_forward_pass : memory_words::no_stacks;
    }
    if (change == shard && !has_kind(history, memory_kind::parameters)) {
        return memory_words::no_parameters;
    }
    if (change == checkpoint && !history.passes.has(memory_phase::backward) &&
        !history.passes.ends_in_failure) {
        return memory_words::no_backward_pass;
    }
    if (change == checkpoint &&
        std::ranges::any_of(history.snapshot.stacks, &stack_facts::recomputes)) {
        return memory_words::already_checkpointed;
    }
    return std::nullopt;
}

/// Applies checkpointing and sharding. Gives the reason if that cannot be done.
inline std::optional<std::string> change_requests(std::vector<memory_request>& requests,
                                                  memory_history const& history,
                                                  memory_change const& change,
                                                  std::vector<std::string>& assumptions) {
    auto const steps = repeated_by_step(requests, history);
    auto const layers =
        steps.empty() ? 0 : std::ranges::max(steps, {}, &repeated_activations::layers).layers;
    auto const amount = static_cast<std::int64_t>(change.amount.value_or(0));
    if (change.kind == memory_change_kind::shard) {
        shard_requests(requests, history, amount, layers);
        assumptions.push_back(memory_words::sharded(amount));
        return std::nullopt;
    }
    if (amount == 0 && layers == 0) {
        return memory_words::no_layers;
    }
    for (auto const& step : steps) {
        auto const parts = amount > 0 ? amount : step.layers > 0 ? step.layers : layers;
        checkpoint_step(requests, step.requests, parts, history.passes.horizon);
    }
    assumptions.push_back(memory_words::checkpointed(amount, layers));
    return std::nullopt;
}

/// `failed_with` is the memory that the run had, if it died for want of more.
inline memory_prediction predict_memory(memory_history const& history,
                                        memory_options const& options,
                                        std::optional<std::int64_t> failed_with) {
    auto const check = check_replay(history);
    memory_prediction result{.fit_bytes = options.fit_bytes,
                             .is_lower_bound = lacks_a_whole_step(history),
                             .recorded_segments = check.recorded_segments,
                             .replayed_segments = check.replayed_segments};
    auto rules = check.rules;
    auto requests = requests_of(history);
    double batch = 1;
    bool scales = options.fit_bytes.has_value();
    result.declined = scales ? obstacle_to(memory_change_kind::batch, history) : std::nullopt;
    auto changes = options.changes;
    std::ranges::sort(changes, {}, &memory_change::kind);
    for (auto const& change : changes) {
        result.changes.push_back(to_string(change));
        result.declined = result.declined ? result.declined : obstacle_to(change.kind, history);
        if (change.kind == memory_change_kind::batch) {
            batch = change.amount.value_or(1);
            scales = true;
        } else if (change.kind == memory_change_kind::expandable) {
            rules.is_expandable = true;
        } else if (!result.declined) {
            result.declined = change_requests(requests, history, change, result.assumptions);
        }
    }
    request_replay const replay{std::move(requests), history, rules};
    auto const peaks = replay.run(batch, std::nullopt);
    if (!result.declined && !peaks.fits) {
        result.declined = memory_words::beyond_any_device;
    }
    if (result.declined) {
        result.assumptions.clear();
        return result;
    }
    result.peak_allocated_bytes = peaks.allocated;
    result.peak_reserved_bytes = peaks.reserved;
    if (scales) {
        result.assumptions.emplace_back(memory_words::batch_scales);
    }
    if (options.fit_bytes) {
        auto factor = replay.largest_batch(*options.fit_bytes, options.batch_size);
        if (options.changes.empty() &&
            options.fit_bytes <= failed_with) { // No replay outweighs that.
            factor =
                std::min(factor, 1 - 1 / static_cast<double>(options.batch_size.value_or(100)));
        }
        result.largest_batch_factor = factor;
        if (options.batch_size) {
            result.largest_batch = std::llround(factor * static_cast<double>(*options.batch_size));
        }
        result.assumptions.emplace_back(memory_words::all_for_the_allocator);
    }
    return result;
}

} // namespace runlens::detail
