#pragma once

// The sizes by which PyTorch's caching allocator works.

#include <runlens/core/detail/build_mode.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace runlens::detail {

inline constexpr std::int64_t mebibyte = 1 << 20;
inline constexpr std::int64_t least_block = 512;
inline constexpr std::int64_t greatest_small_block = mebibyte;

struct allocator_rules {
    bool is_expandable = false;
    std::optional<std::int64_t> max_split_size{};
    std::int64_t padding = 0; ///< Ascend's allocator adds 32 bytes to each request.
};

constexpr std::int64_t rounded_up(std::int64_t size, std::int64_t unit) {
    return (size + unit - 1) / unit * unit;
}

inline std::int64_t block_size(std::int64_t requested, allocator_rules const& rules) {
    return std::max(rounded_up(requested + rules.padding, least_block), least_block);
}

/// Of an expandable segment.
constexpr std::int64_t page_size(bool is_small) {
    return (is_small ? 2 : 20) * mebibyte;
}

/// The segment that is asked for when no free block will do.
constexpr std::int64_t segment_size(std::int64_t block) {
    return block < 10 * mebibyte ? page_size(block <= greatest_small_block)
                                 : rounded_up(block, 2 * mebibyte);
}

/// Whether a free block that is large enough may serve a request.
inline bool may_serve(std::int64_t free, std::int64_t wanted, allocator_rules const& rules) {
    if (!rules.max_split_size) {
        return true;
    }
    return wanted < *rules.max_split_size ? free < *rules.max_split_size
                                          : free < wanted + 20 * mebibyte;
}

inline bool should_split(std::int64_t free, std::int64_t wanted, allocator_rules const& rules) {
    if (wanted <= greatest_small_block || rules.is_expandable) {
        return free - wanted >= least_block;
    }
    return free - wanted > greatest_small_block && wanted < rules.max_split_size.value_or(free + 1);
}

} // namespace runlens::detail
