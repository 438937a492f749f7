#pragma once

// One device's snapshot, interpreted: its blocks with their kinds, and its passes and steps.

#include <runlens/memory/detail/blocks.hpp>
#include <runlens/memory/detail/kinds.hpp>
#include <runlens/memory/detail/passes.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

struct memory_history {
    memory_snapshot const& snapshot;
    device_snapshot const& recorded;
    pass_table passes;
    std::vector<memory_block> blocks;
    std::int64_t contradictions = 0;

    [[nodiscard]] std::uint32_t site_of(memory_block const& block) const {
        return snapshot.stacks[block.stack].site;
    }
};

inline memory_history history_of(memory_snapshot const& snapshot, device_snapshot const& device) {
    auto passes = divide_into_passes(device.events, snapshot.stacks);
    auto paired = pair_blocks(device);
    assign_kinds(paired.blocks, passes, snapshot.stacks);
    return {snapshot, device, std::move(passes), std::move(paired.blocks), paired.contradictions};
}

/// By address.
using segment_map = std::map<std::uint64_t, memory_segment>;

inline std::uint64_t end_address(memory_segment const& segment) {
    return segment.address + static_cast<std::uint64_t>(segment.size);
}

/// Pages are unmapped from anywhere in a segment, so a removal may leave both of its ends.
inline void remove_range(segment_map& segments, memory_segment const& range) {
    auto next = segments.upper_bound(range.address);
    next = next == segments.begin() ? next : std::prev(next);
    while (next != segments.end() && next->first < end_address(range)) {
        auto const whole = next->second;
        if (end_address(whole) <= range.address) {
            ++next;
            continue;
        }
        next = segments.erase(next);
        for (auto const& [from, to] :
             {std::pair{whole.address, range.address}, {end_address(range), end_address(whole)}}) {
            if (from < to) {
                segments[from] = {from, static_cast<std::int64_t>(to - from), whole.pool,
                                  whole.is_small};
            }
        }
    }
}

/// The segments once the first `events` have happened, found by undoing the later ones.
inline segment_map segments_after(device_snapshot const& device, std::size_t events) {
    constexpr std::int64_t least_large_segment = 10 << 20;
    segment_map segments;
    for (auto const& segment : device.segments) {
        segments[segment.address] = segment;
    }
    for (auto i = device.events.size(); i-- > events;) {
        auto const& event = device.events[i];
        memory_segment const range{event.address, event.size, event.pool,
                                   event.size < least_large_segment};
        if (event.action == memory_action::reserve) {
            remove_range(segments, range);
        } else if (event.action == memory_action::release) {
            segments[range.address] = range;
        }
    }
    return segments;
}

} // namespace runlens::detail
