#pragma once

// Replays the recorded requests from the recorded state, to see how well the allocator's rules fit.

#include <runlens/memory/detail/caching_allocator.hpp>
#include <runlens/memory/detail/history.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace runlens::detail {

struct replay_check {
    allocator_rules rules{};
    std::int64_t recorded_segments = 0;
    std::int64_t replayed_segments = 0;
    std::int64_t misplaced_blocks = 0; ///< Those that the replay put at another address.
};

/// Real addresses lie far below the ones that the allocator invents.
inline std::int64_t real_address(std::uint64_t address) {
    return static_cast<std::int64_t>(address % (std::uint64_t{1} << 57U));
}

inline caching_allocator allocator_at_start(memory_history const& history, allocator_rules rules) {
    caching_allocator allocator{rules};
    for (auto [address, segment] : segments_after(history.recorded, 0)) {
        segment.address = static_cast<std::uint64_t>(real_address(address));
        allocator.adopt_segment(segment);
    }
    std::map<std::uint64_t, std::int64_t> final_sizes;
    for (auto const& block : history.recorded.blocks) {
        final_sizes[block.address] = block.size;
    }
    for (auto const& block : history.blocks) {
        if (block.is_older()) {
            allocator.adopt_block(real_address(block.address), block.freed == no_memory_event
                                                                   ? final_sizes[block.address]
                                                                   : block_size(block.size, rules));
        }
    }
    return allocator;
}

/// New segments get their recorded addresses, since those break ties between free blocks.
inline replay_check check_replay_with(memory_history const& history, allocator_rules rules) {
    auto const& events = history.recorded.events;
    auto allocator = allocator_at_start(history, rules);
    replay_check check{rules};
    std::vector<memory_event> gained; // Since the last allocation.
    std::map<std::uint64_t, std::int64_t> replayed_addresses;
    for (auto const& event : events) {
        if (event.action == memory_action::reserve) {
            gained.push_back(event);
        } else if (event.action == memory_action::release) {
            allocator.release_free();
        } else if (event.action == memory_action::free) {
            auto const moved = replayed_addresses.extract(event.address);
            allocator.free(moved ? moved.mapped() : real_address(event.address));
        } else if (event.action == memory_action::alloc) {
            std::int64_t recorded_growth = 0;
            for (auto const& segment : gained) {
                recorded_growth += segment.size;
            }
            auto const before = allocator.reserved();
            auto const address = allocator.allocate(event.size, event.pool, [&](std::int64_t size) {
                return size == recorded_growth ? std::optional{real_address(gained.front().address)}
                                               : std::nullopt;
            });
            if (address != real_address(event.address)) {
                replayed_addresses[event.address] = address.value_or(0);
                ++check.misplaced_blocks;
            }
            bool const agrees = allocator.reserved() - before == recorded_growth;
            check.recorded_segments += std::ssize(gained);
            check.replayed_segments += agrees ? std::ssize(gained) : 0;
            gained.clear();
        }
    }
    return check;
}

/// No file says whose allocator wrote it, so the padding is the one that fits better.
inline replay_check check_replay(memory_history const& history) {
    constexpr std::int64_t ascend_padding = 32;
    allocator_rules rules{history.recorded.is_expandable, history.snapshot.max_split_size};
    auto const plain = check_replay_with(history, rules);
    if (plain.misplaced_blocks == 0) {
        return plain;
    }
    rules.padding = ascend_padding;
    auto const padded = check_replay_with(history, rules);
    return padded.misplaced_blocks < plain.misplaced_blocks ? padded : plain;
}

} // namespace runlens::detail
