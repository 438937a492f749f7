#pragma once

#include <runlens/core/worker_pool.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace runlens {

RUNLENS_INLINE std::size_t worker_count(std::size_t objects, std::uint64_t object_bytes,
                                        resources const& usable) {
    std::uint64_t count = std::min(objects, usable.cores);
    if (usable.available_memory_bytes && object_bytes > 0) {
        constexpr std::uint64_t usable_percent = 80;
        auto const memory = *usable.available_memory_bytes;
        // Dividing first keeps the product from overflowing.
        auto const budget = memory / 100 * usable_percent + memory % 100 * usable_percent / 100;
        count = std::min(count, budget / object_bytes);
    }
    return std::max<std::size_t>(count, 1);
}

} // namespace runlens
