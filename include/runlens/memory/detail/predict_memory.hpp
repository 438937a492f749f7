#pragma once

// Replays changed requests through the allocator, and searches for the largest batch.

#include <runlens/memory/detail/checkpointing.hpp>
#include <runlens/memory/detail/check_replay.hpp>
#include <runlens/memory/detail/memory_wording.hpp>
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

struct replayed_peaks {
    std::int64_t allocated = 0;
    std::int64_t reserved = 0;
    bool fits = true;
};

/// Starts from an empty device, since the recorded segments were cut for the recorded run.
class request_replay {
public:
    request_replay(std::vector<memory_request> requests, memory_history const& history,
                   allocator_rules rules)
        : requests_{std::move(requests)}, rules_{rules} {
        for (std::size_t i = 0; i < requests_.size(); ++i) {
            auto const& block = requests_[i].block;
            turns_.push_back({block.is_older() ? 0 : block.born + 1, memory_action::alloc, i});
            if (block.freed != no_memory_event) {
                turns_.push_back({block.freed + 1, memory_action::free, i});
            }
        }
        auto const& events = history.recorded.events;
        for (std::size_t i = 0; i < events.size(); ++i) {
            if (empties_cache(events, i)) {
                turns_.push_back({i + 1, memory_action::release, 0});
            }
        }
        std::ranges::stable_sort(turns_, {}, [](turn const& one) {
            return std::pair{one.after_events, one.action == memory_action::alloc};
        });
    }

    [[nodiscard]] replayed_peaks run(double batch, std::optional<std::int64_t> capacity) const {
        constexpr double largest_level = 1e18;
        caching_allocator allocator{rules_, capacity};
        std::vector<std::int64_t> addresses(requests_.size());
        replayed_peaks peaks;
        std::int64_t allocated = 0;
        for (auto const& [after_events, action, place] : turns_) {
            if (action == memory_action::release) {
                allocator.release_free();
                continue;
            }
            auto const& [block, follows_batch] = requests_[place];
            auto const scaled = std::ceil(static_cast<double>(block.size) * (follows_batch ? batch : 1));
            if (scaled + static_cast<double>(peaks.reserved) > largest_level) {
                return {.fits = false};
            }
            auto const size = static_cast<std::int64_t>(scaled);
            if (action == memory_action::free) {
                allocator.free(addresses[place]);
                allocated -= size;
            } else if (auto const address = allocator.allocate(size, block.pool)) {
                addresses[place] = *address;
                allocated += size;
                peaks.allocated = std::max(peaks.allocated, allocated);
                peaks.reserved = std::max(peaks.reserved, allocator.reserved());
            } else {
                return {.fits = false};
            }
        }
        return peaks;
    }

    /// To three digits, rounded down. With a `batch_size`, to a whole sample.
    [[nodiscard]] double largest_batch(std::int64_t capacity,
                                       std::optional<std::int64_t> batch_size) const {
        constexpr double greatest = 1e6;
        auto const unit = 1 / static_cast<double>(batch_size.value_or(1000));
        auto const fits = [&](double units) { return run(units * unit, capacity).fits; };
        double fitting = 0;
        auto failing = std::round(1 / unit);
        for (; failing * unit <= greatest && fits(failing); failing *= 2) {
            fitting = failing;
        }
        while (failing - fitting > (batch_size ? 1 : std::max(1.0, fitting / 500))) {
            auto const middle = std::floor((fitting + failing) / 2);
            (fits(middle) ? fitting : failing) = middle;
        }
        return fitting / std::round(1 / unit);
    }

private:
    struct turn {
        std::size_t after_events = 0;
        memory_action action = memory_action::alloc;
        std::size_t request = 0;
    };

    /// The last of a run of releases, unless the allocator made them itself to find room.
    static bool empties_cache(std::vector<memory_event> const& events, std::size_t i) {
        return events[i].action == memory_action::release && i + 1 < events.size() &&
               events[i + 1].action != memory_action::release &&
               events[i + 1].action != memory_action::failure &&
               events[i + 1].stack != events[i].stack;
    }

    std::vector<memory_request> requests_;
    allocator_rules rules_;
    std::vector<turn> turns_;
};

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
    if (change == checkpoint && std::ranges::any_of(history.snapshot.stacks, &stack_facts::recomputes)) {
        return memory_words::already_checkpointed;
    }
    return std::nullopt;
}

/// Optimizer state is made after the first backward pass, so the first step needs less than the
/// second.
inline bool lacks_a_steady_step(memory_history const& history) {
    auto const& ends = history.passes.step_ends;
    bool const makes_state_last = std::ranges::any_of(history.blocks, [&](auto const& block) {
        return block.kind == memory_kind::optimizer && !block.is_older();
    }) && std::ranges::none_of(history.blocks, [](auto const& block) {
        return block.kind == memory_kind::optimizer && block.is_older();
    });
    return (ends.empty() && history.passes.has_stacks) || (ends.size() == 1 && makes_state_last);
}

/// Applies checkpointing and sharding. Gives the reason if that cannot be done.
inline std::optional<std::string> change_requests(std::vector<memory_request>& requests,
                                                  memory_history const& history,
                                                  memory_change const& change,
                                                  std::vector<std::string>& assumptions) {
    auto const steps = repeated_by_step(requests, history);
    auto const layers = steps.empty() ? 0 : std::ranges::max(steps, {}, &repeated_activations::layers).layers;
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
        auto const parts = amount > 0 ? amount : std::max<std::int64_t>(step.layers, 1);
        checkpoint_step(requests, step.requests, parts, history.passes.horizon);
    }
    assumptions.push_back(memory_words::checkpointed(amount, layers));
    return std::nullopt;
}

inline memory_prediction predict_memory(memory_history const& history,
                                        memory_options const& options) {
    auto const check = check_replay(history);
    memory_prediction result{.fit_bytes = options.fit_bytes,
                             .is_lower_bound = lacks_a_steady_step(history),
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
        auto const factor = replay.largest_batch(*options.fit_bytes, options.batch_size);
        result.largest_batch_factor = factor;
        if (options.batch_size) {
            result.largest_batch = std::llround(factor * static_cast<double>(*options.batch_size));
        }
        result.assumptions.emplace_back(memory_words::all_for_the_allocator);
    }
    return result;
}

} // namespace runlens::detail
