#pragma once

// The first steps of a run may compile, tune kernels and fill caches.

#include <runlens/core/detail/statistics.hpp>

#include <cstddef>
#include <vector>

namespace runlens::detail {

/// How many leading steps each take over twice the median of those after them.
inline std::size_t count_start_up_steps(std::vector<double> times) {
    std::size_t count = 0;
    for (; times.size() > 1; ++count) {
        auto const first = times.front();
        times.erase(times.begin());
        if (first <= 2 * median(times)) {
            break;
        }
    }
    return count;
}

} // namespace runlens::detail
