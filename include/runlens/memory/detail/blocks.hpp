#pragma once

// Pairs each allocation with its free, and finds the blocks that are older than the recording.

#include <runlens/memory/detail/snapshot.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

namespace runlens::detail {

inline constexpr std::size_t no_memory_event = std::numeric_limits<std::size_t>::max();

struct memory_block {
    std::uint64_t address = 0;
    std::int64_t size = 0; ///< As requested.
    std::size_t born =
        no_memory_event; ///< The block's allocation; none if older than the recording.
    std::size_t freed = no_memory_event; ///< The block's free; none if it is alive at the end.
    std::uint32_t stack = 0;
    std::uint16_t pool = 0;
    memory_kind kind = memory_kind::unknown;

    [[nodiscard]] bool is_older() const { return born == no_memory_event; }

    /// Whether it is alive once the first `events` have happened.
    [[nodiscard]] bool is_alive_after(std::size_t events) const {
        return (is_older() || born < events) && freed >= events;
    }
};

struct paired_blocks {
    std::vector<memory_block> blocks{}; ///< Those born in the recording are in order of birth.
    std::int64_t contradictions = 0;    ///< Blocks whose free the recording lacks.
};

inline paired_blocks pair_blocks(device_snapshot const& device) {
    paired_blocks paired;
    auto& blocks = paired.blocks;
    blocks.reserve(device.events.size() / 2 + device.blocks.size());
    boost::unordered_flat_map<std::uint64_t, std::size_t> alive;
    for (std::size_t i = 0; i < device.events.size(); ++i) {
        auto const& event = device.events[i];
        if (event.action != memory_action::alloc && event.action != memory_action::free) {
            continue;
        }
        bool const allocates = event.action == memory_action::alloc;
        if (auto const found = alive.find(event.address); found != alive.end()) {
            blocks[found->second].freed = i;
            alive.erase(found);
            paired.contradictions += allocates ? 1 : 0;
        } else if (!allocates) {
            blocks.push_back({event.address, event.size, no_memory_event, i, 0, event.pool});
        }
        if (allocates) {
            alive.emplace(event.address, blocks.size());
            blocks.push_back(
                {event.address, event.size, i, no_memory_event, event.stack, event.pool});
        }
    }
    for (auto const& block : device.blocks) {
        if (alive.erase(block.address) == 0) {
            blocks.push_back({block.address, block.requested, no_memory_event, no_memory_event,
                              block.stack, block.pool});
        }
    }
    paired.contradictions += std::ssize(alive);
    return paired;
}

/// The places of the blocks that one event allocates and frees.
struct block_changes {
    static constexpr auto none = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t born = none;
    std::uint32_t freed = none;
};

/// Calls `visit(block, change)` with +1 for each allocation and -1 for each free, in their order,
/// and `after(events)` with the count of the events so far, from 0.
template <class Visit, class After>
void walk_blocks(std::vector<memory_block> const& blocks, std::size_t events, Visit visit,
                 After after) {
    std::vector<block_changes> by_event(events);
    for (std::uint32_t i = 0; i < blocks.size(); ++i) {
        if (blocks[i].is_older()) {
            visit(blocks[i], 1);
        } else {
            by_event[blocks[i].born].born = i;
        }
        if (blocks[i].freed != no_memory_event) {
            by_event[blocks[i].freed].freed = i;
        }
    }
    after(0);
    for (std::size_t i = 0; i < events; ++i) {
        if (by_event[i].freed != block_changes::none) {
            visit(blocks[by_event[i].freed], -1);
        }
        if (by_event[i].born != block_changes::none) {
            visit(blocks[by_event[i].born], 1);
        }
        after(i + 1);
    }
}

} // namespace runlens::detail
