#pragma once

#include <runlens/core/detail/build_mode.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace runlens::detail {

/// A stable sort that takes linear time on a few sorted runs, as the events of a file are.
template <class T, class Less>
void sort_runs(std::vector<T>& items, Less less) {
    std::vector<typename std::vector<T>::iterator> bounds{items.begin()};
    while (bounds.back() != items.end()) {
        bounds.push_back(std::is_sorted_until(bounds.back(), items.end(), less));
    }
    auto const runs = bounds.size() - 1;
    for (std::size_t width = 1; width < runs; width *= 2) {
        for (std::size_t first = 0; first + width < runs; first += 2 * width) {
            auto const middle = bounds[first + width];
            auto const end = bounds[std::min(first + 2 * width, runs)];
            // Only the overlap of the two has to move.
            std::inplace_merge(std::upper_bound(bounds[first], middle, *middle, less), middle,
                               std::lower_bound(middle, end, *(middle - 1), less), less);
        }
    }
}

} // namespace runlens::detail
