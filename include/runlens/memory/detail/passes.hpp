#pragma once

// Divides a device's events into forward, backward and optimizer passes, and those into steps.

#include <runlens/memory/detail/snapshot.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace runlens::detail {

/// The events `[begin, end)`.
struct memory_pass {
    memory_phase phase = memory_phase::forward;
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct pass_table {
    bool has_stacks = false;
    std::vector<memory_pass> passes{};
    std::vector<std::size_t> step_ends{}; ///< The end of the last pass of each whole step.
    /// The failure after which nothing is allocated; else the count of the events. Later frees are
    /// the program's unwinding, and say nothing of what a block was for.
    std::size_t horizon = 0;
    bool ends_in_failure = false;

    /// The first pass that ends after `event`.
    [[nodiscard]] auto pass_from(std::size_t event) const {
        return std::ranges::upper_bound(passes, event, {}, &memory_pass::end);
    }

    /// From 0. Events after the last whole step get the count of the steps.
    [[nodiscard]] std::size_t step_of(std::size_t event) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(step_ends, event) -
                                        step_ends.begin());
    }

    [[nodiscard]] bool has(memory_phase phase) const {
        return std::ranges::find(passes, phase, &memory_pass::phase) != passes.end();
    }
};

/// With Python's stacks alone, an event on autograd's thread has no frames.
class event_phases {
public:
    event_phases(std::span<memory_event const> events, std::span<stack_facts const> stacks)
        : stacks_{stacks} {
        for (auto const& event : events) {
            allocs_have_stacks_ |= event.action == memory_action::alloc && event.stack != 0;
            frees_have_stacks_ |= event.action == memory_action::free && event.stack != 0;
        }
    }

    [[nodiscard]] bool has_stacks() const { return allocs_have_stacks_; }

    /// Unknown for a sort of event that was recorded without stacks.
    [[nodiscard]] std::optional<memory_phase> of(memory_event const& event) const {
        if (event.stack != 0) {
            return stacks_[event.stack].phase;
        }
        bool const would_have_one =
            event.action == memory_action::free ? frees_have_stacks_ : allocs_have_stacks_;
        return would_have_one ? std::optional{memory_phase::backward} : std::nullopt;
    }

private:
    std::span<stack_facts const> stacks_;
    bool allocs_have_stacks_ = false;
    bool frees_have_stacks_ = false;
};

inline std::size_t find_horizon(std::span<memory_event const> events) {
    for (auto i = events.size(); i-- > 0 && events[i].action != memory_action::alloc;) {
        if (events[i].action == memory_action::failure) {
            return i;
        }
    }
    return events.size();
}

/// The first allocation of each stretch in `forward` that the program's own code comes before.
inline std::vector<std::size_t> entries_into_forward(std::span<memory_event const> events,
                                                     event_phases const& phases) {
    std::vector<std::size_t> entries;
    bool is_outside = true;
    for (std::size_t i = 0; i < events.size(); ++i) {
        auto const phase = events[i].stack == 0 ? std::nullopt : phases.of(events[i]);
        if (phase == memory_phase::other) {
            is_outside = true;
        } else if (is_outside && phase == memory_phase::forward &&
                   events[i].action == memory_action::alloc) {
            entries.push_back(i);
            is_outside = false;
        }
    }
    return entries;
}

/// Without a backward pass, a step begins whenever the first entry that recurs is taken again.
inline std::vector<std::size_t> starts_of_inference(std::span<memory_event const> events,
                                                    event_phases const& phases) {
    auto entries = entries_into_forward(events, phases);
    std::map<std::uint32_t, int> counts;
    for (auto const entry : entries) {
        ++counts[events[entry].stack];
    }
    auto const first = std::ranges::find_if(
        entries, [&](std::size_t entry) { return counts[events[entry].stack] > 1; });
    auto const anchor = first == entries.end() ? 0 : events[*first].stack;
    std::erase_if(entries, [&](std::size_t entry) { return events[entry].stack != anchor; });
    return entries;
}

/// Among training steps, an evaluation is a line that enters `forward` again and again, and frees
/// nearly all that it allocates there each time.
inline std::vector<std::size_t> starts_of_evaluation(std::span<memory_event const> events,
                                                     event_phases const& phases) {
    auto const entries = entries_into_forward(events, phases);
    std::vector<std::size_t> starts;
    for (std::size_t i = 1; i < entries.size(); ++i) {
        std::int64_t allocated = 0;
        std::int64_t freed = 0;
        bool trains = events[entries[i]].stack != events[entries[i - 1]].stack;
        for (auto at = entries[i - 1]; at < entries[i] && !trains; ++at) {
            auto const& event = events[at];
            auto const phase =
                event.action == memory_action::alloc ? phases.of(event) : std::nullopt;
            trains = phase == memory_phase::backward;
            allocated += phase == memory_phase::forward ? event.size : 0;
            freed += event.action == memory_action::free ? event.size : 0;
        }
        if (!trains && freed > allocated / 4 * 3) {
            starts.push_back(entries[i]);
        }
    }
    return starts;
}

/// An allocation opens a pass, and any event of that phase extends it. Code outside the passes,
/// such as a hook or another thread, divides none, unless it is all that a model has for a forward
/// pass.
inline std::vector<memory_pass> find_passes(std::span<memory_event const> events,
                                            event_phases const& phases) {
    auto const allocates_in = [&](memory_phase phase) {
        return std::ranges::any_of(events, [&](memory_event const& event) {
            return event.action == memory_action::alloc && phases.of(event) == phase;
        });
    };
    bool const has_modules = allocates_in(memory_phase::forward);
    auto const restarts = allocates_in(memory_phase::backward)
                              ? starts_of_evaluation(events, phases)
                              : starts_of_inference(events, phases);
    std::vector<memory_pass> passes;
    bool is_open = false;
    for (std::size_t i = 0; i < events.size(); ++i) {
        auto const phase = phases.of(events[i]);
        bool const allocates = events[i].action == memory_action::alloc;
        if (!phase || (!allocates && events[i].action != memory_action::free)) {
            continue;
        }
        if (phase == memory_phase::other) {
            is_open = is_open && (has_modules || !allocates);
        } else if (is_open && passes.back().phase == phase &&
                   !std::ranges::binary_search(restarts, i)) {
            passes.back().end = i + 1;
        } else if (allocates) {
            passes.push_back({*phase, i, i + 1});
            is_open = true;
        }
    }
    return passes;
}

/// A step is a forward pass with the backward and optimizer passes after it. One that a failure
/// cuts short is not whole.
inline std::vector<std::size_t> find_step_ends(pass_table const& table) {
    auto const& passes = table.passes;
    bool const trains = table.has(memory_phase::backward);
    std::vector<std::size_t> ends;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        bool const is_last = i + 1 == passes.size();
        bool const goes_on =
            is_last ? table.ends_in_failure : passes[i + 1].phase > passes[i].phase;
        if (!goes_on && (!trains || !is_last || passes[i].phase != memory_phase::forward)) {
            ends.push_back(passes[i].end);
        }
    }
    return ends;
}

inline pass_table divide_into_passes(std::span<memory_event const> events,
                                     std::span<stack_facts const> stacks) {
    event_phases const phases{events, stacks};
    pass_table table{.has_stacks = phases.has_stacks(), .horizon = find_horizon(events)};
    table.passes = find_passes(events.first(table.horizon), phases);
    if (table.horizon < events.size()) {
        table.ends_in_failure = true;
        // The failed request opens or extends a pass like any other, which is then cut short.
        auto const phase = phases.of(events[table.horizon]).value_or(memory_phase::other);
        auto const cut = phase == memory_phase::other ? memory_phase::forward : phase;
        if (table.passes.empty() || table.passes.back().phase != cut) {
            table.passes.push_back({cut, table.horizon});
        }
        table.passes.back().end = table.horizon + 1;
    }
    table.step_ends = find_step_ends(table);
    return table;
}

} // namespace runlens::detail
