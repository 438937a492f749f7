#pragma once

// A memory snapshot, with PyTorch's spellings read away.

#include <runlens/memory/memory_results.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

/// All that is kept of a call stack.
struct stack_facts {
    bool has_frames = false;
    memory_phase phase = memory_phase::other;
    /// What the stack alone says of a block that lasts, such as one made as the model is built.
    std::optional<memory_kind> purpose{};
    bool recomputes = false; ///< A forward pass is run again for a checkpoint.
    std::uint32_t site = 0;  ///< A place in `memory_snapshot::sites`.
};

enum class memory_action : std::uint8_t { alloc, free, reserve, release, failure };

struct memory_event {
    std::uint64_t address = 0; ///< For a failure, the device's free bytes, or -1.
    std::int64_t size = 0;
    std::int64_t time_us = 0; ///< 0 if the file has no times.
    std::uint32_t stack = 0;  ///< A place in `memory_snapshot::stacks`.
    std::uint16_t pool = 0;   ///< Requests share blocks only within one stream and one pool.
    memory_action action = memory_action::alloc;
};

struct memory_segment {
    std::uint64_t address = 0;
    std::int64_t size = 0;
    std::uint16_t pool = 0;
    bool is_small = false;
};

/// A block that is alive at the end.
struct final_block {
    std::uint64_t address = 0;
    std::int64_t requested = 0;
    std::int64_t size = 0;
    std::uint32_t stack = 0;
    std::uint16_t pool = 0;
};

struct device_snapshot {
    std::int64_t device = 0;
    std::vector<memory_event> events{};     ///< Oldest first.
    std::vector<memory_segment> segments{}; ///< After the last event.
    std::vector<final_block> blocks{};
    bool is_expandable = false;
};

struct memory_snapshot {
    std::vector<device_snapshot> devices{};
    std::vector<stack_facts> stacks{stack_facts{}};        ///< The first is the empty one.
    std::vector<allocation_site> sites{allocation_site{}}; ///< Likewise.
    std::optional<std::int64_t> max_split_size{};
};

} // namespace runlens::detail
