#pragma once

// Finds a column of numbers that labels the rows of each step, such as `gpu` or a sweep's `lr`.

#include <runlens/metrics/readers/detail/log_row.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

namespace runlens::detail {

/// Whether each step has the same few values in that column, once each.
inline bool cycles_within_steps(std::span<stepped_row const> rows, symbol column) {
    std::map<std::int64_t, std::vector<double>> by_step;
    for (auto const& [step, row] : rows) {
        auto const cell = std::ranges::find(row, column, &log_cell::column);
        if (cell != row.end() && cell->number) {
            by_step[step].push_back(*cell->number);
        }
    }
    if (by_step.size() < 3) {
        return false;
    }
    by_step.erase(by_step.rbegin()->first); // The rows may end inside that step.
    auto const& cycle = by_step.begin()->second;
    return cycle.size() > 1 && std::set(cycle.begin(), cycle.end()).size() == cycle.size() &&
           std::ranges::all_of(by_step, [&](auto const& entry) {
               return std::ranges::is_permutation(entry.second, cycle);
           });
}

} // namespace runlens::detail
