#pragma once

// How much memory was held when, and by whom.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/memory/detail/allocator_rules.hpp>
#include <runlens/memory/detail/history.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

namespace runlens::detail {

struct memory_levels {
    std::int64_t first_allocated = 0;
    std::int64_t peak_allocated = 0;
    std::int64_t peak_reserved = 0;
    std::size_t events_to_peak = 0;
    std::vector<memory_sample> samples{};
};

inline std::int64_t change_in_reserved(memory_event const& event) {
    if (event.action == memory_action::reserve) {
        return event.size;
    }
    return event.action == memory_action::release ? -event.size : 0;
}

inline std::int64_t reserved_after(device_snapshot const& device, std::size_t events) {
    std::int64_t reserved = 0;
    for (auto const& segment : device.segments) {
        reserved += segment.size;
    }
    for (auto i = events; i < device.events.size(); ++i) {
        reserved -= change_in_reserved(device.events[i]);
    }
    return reserved;
}

inline memory_levels measure_levels(memory_history const& history) {
    constexpr std::size_t most_samples = 200;
    auto const& events = history.recorded.events;
    auto const stretch = events.size() / most_samples + 1;
    memory_levels levels;
    memory_sample now{0, reserved_after(history.recorded, 0),
                      std::vector<std::int64_t>(enumerators<memory_kind>.size())};
    std::int64_t allocated = 0;
    std::int64_t highest_in_stretch = 0;
    auto const count = [&](memory_block const& block, int change) {
        allocated += change * block.size;
        now.by_kind[static_cast<std::size_t>(block.kind)] += change * block.size;
    };
    walk_blocks(history.blocks, events.size(), count, [&](std::size_t done) {
        now.event = static_cast<std::int64_t>(done);
        if (done == 0) {
            levels.first_allocated = allocated;
        } else {
            now.reserved_bytes += change_in_reserved(events[done - 1]);
        }
        levels.peak_reserved = std::max(levels.peak_reserved, now.reserved_bytes);
        if (allocated > levels.peak_allocated) {
            levels.peak_allocated = allocated;
            levels.events_to_peak = done;
        }
        if (done == levels.samples.size() * stretch) {
            levels.samples.push_back(now);
            highest_in_stretch = allocated;
        } else if (allocated > highest_in_stretch) {
            levels.samples.back() = now;
            highest_in_stretch = allocated;
        }
    });
    return levels;
}

inline std::vector<memory_holder> holders_after(memory_history const& history, std::size_t events) {
    std::map<std::pair<std::uint32_t, memory_kind>, memory_holder> holders;
    for (auto const& block : history.blocks) {
        if (block.is_alive_after(events)) {
            auto& holder = holders[{history.site_of(block), block.kind}];
            holder.bytes += block.size;
            ++holder.blocks;
        }
    }
    for (auto& [key, holder] : holders) {
        holder.where = history.snapshot.sites[key.first];
        holder.kind = key.second;
    }
    return ranked_values(std::move(holders), &memory_holder::bytes);
}

inline std::vector<kind_bytes> kinds_of(std::vector<memory_holder> const& holders) {
    std::vector<kind_bytes> kinds;
    for (auto const& [kind, name] : enumerators<memory_kind>) {
        kinds.push_back({kind});
    }
    for (auto const& holder : holders) {
        kinds[static_cast<std::size_t>(holder.kind)].bytes += holder.bytes;
    }
    return kinds;
}

/// The bytes of the segments that hold no live block; or, of expandable ones, of such pages.
inline std::int64_t releasable_after(memory_history const& history, std::size_t events) {
    std::map<std::uint64_t, std::uint64_t> live; // From the start of each block to its end.
    for (auto const& block : history.blocks) {
        if (block.is_alive_after(events)) {
            live[block.address] = block.address + static_cast<std::uint64_t>(block.size);
        }
    }
    std::int64_t releasable = 0;
    for (auto const& [start, segment] : segments_after(history.recorded, events)) {
        auto const page = static_cast<std::uint64_t>(
            history.recorded.is_expandable ? page_size(segment.is_small) : segment.size);
        auto const count_pages = [&, base = start](std::uint64_t from, std::uint64_t to) {
            auto const first = (from - base + page - 1) / page;
            auto const last = (to - base) / page;
            releasable +=
                from < to && first < last ? static_cast<std::int64_t>((last - first) * page) : 0;
        };
        auto block = live.lower_bound(start);
        auto free_from = block == live.begin() ? start : std::max(start, std::prev(block)->second);
        for (; page > 0 && block != live.end() && block->first < end_address(segment); ++block) {
            count_pages(free_from, block->first);
            free_from = block->second;
        }
        if (page > 0) {
            count_pages(free_from, end_address(segment));
        }
    }
    return releasable;
}

/// The state once the first `events` have happened, and the place of the last of them.
inline memory_moment moment_after(memory_history const& history, std::size_t events) {
    memory_moment moment{.reserved_bytes = reserved_after(history.recorded, events)};
    for (auto const& block : history.blocks) {
        moment.allocated_bytes += block.is_alive_after(events) ? block.size : 0;
    }
    auto const unused = moment.reserved_bytes - moment.allocated_bytes;
    moment.releasable_bytes = std::clamp<std::int64_t>(releasable_after(history, events), 0,
                                                       std::max<std::int64_t>(unused, 0));
    moment.fragmented_bytes = unused - moment.releasable_bytes;
    if (events == 0) {
        return moment;
    }
    auto const& event = history.recorded.events[events - 1];
    constexpr std::int64_t latest_us = std::int64_t{1} << 53U;
    if (auto const start = history.recorded.events.front().time_us;
        0 < start && start <= event.time_us && event.time_us < latest_us) {
        moment.time_ns = (event.time_us - start) * 1000;
    }
    auto const& stack = history.snapshot.stacks[event.stack];
    moment.where = history.snapshot.sites[stack.site];
    if (history.passes.has_stacks || stack.has_frames) {
        moment.phase = stack.has_frames ? stack.phase : memory_phase::backward;
    }
    if (history.passes.has_stacks && !history.passes.passes.empty() &&
        events > history.passes.passes.front().begin) {
        moment.step = static_cast<std::int64_t>(history.passes.step_of(events - 1)) + 1;
    }
    return moment;
}

} // namespace runlens::detail
