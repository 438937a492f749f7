#pragma once

// Replays a list of requests through the allocator, and searches for the largest batch.

#include <runlens/memory/detail/caching_allocator.hpp>
#include <runlens/memory/detail/steady_step.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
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
        : requests_{with_a_steady_step(std::move(requests), history)}, rules_{rules} {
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
            auto const scaled =
                std::ceil(static_cast<double>(block.size) * (follows_batch ? batch : 1));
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

} // namespace runlens::detail
