#pragma once

// Cycles and long steps in a series of steps, and what is left of two series without them.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/run/compare/detail/noise.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The shortest cycle that accounts for most of how the times vary, as that of gradient
/// accumulation does; else 1. It must be seen twice.
inline std::size_t cycle_of(std::span<double const> times) {
    constexpr std::size_t longest_cycle = 128;
    constexpr double most_left_over = 0.15;
    for (std::size_t cycle = 2;
         cycle <= longest_cycle && cycle + std::max(cycle, fewest_steps) <= times.size(); ++cycle) {
        if (variance_within_cycle(times, cycle) < most_left_over * variance_of(times)) {
            return cycle;
        }
    }
    return 1;
}

/// A step longer than this is a stall or a warm-up, and no ordinary step. `times` are not empty.
inline double longest_ordinary(std::vector<double> const& times) {
    constexpr double least_share = 0.15;
    constexpr double least_deviations = 7;
    double const middle = median(times);
    return middle + std::max(least_share * middle, least_deviations * median_deviation(times));
}

/// A figure may have a cycle that the step times do not show, as a small optimizer's kernel has
/// under gradient accumulation.
inline step_series in_own_cycles(step_series series) {
    series.cycle = std::max(series.cycle, cycle_of(series.values));
    auto const odd = static_cast<std::ptrdiff_t>(series.values.size() % series.cycle);
    series.values.erase(series.values.begin(), series.values.begin() + odd);
    return series;
}

/// `series` less its stalls: the long steps that `other` has none like. Neither may be empty.
inline step_series without_stalls(step_series series, step_series const& other) {
    constexpr double most_unlike = 2;
    if (series.cycle > 1) {
        return series;
    }
    // The other run's long steps, as they would be at this run's pace.
    double const scale = median(series.values) / std::max(median(other.values), 1.0);
    std::set<double> theirs;
    for (auto const limit = longest_ordinary(other.values); auto const value : other.values) {
        if (value > limit) {
            theirs.insert(value * scale);
        }
    }
    std::erase_if(series.values, [&, limit = longest_ordinary(series.values)](double value) {
        return value > limit &&
               theirs.lower_bound(value / most_unlike) == theirs.upper_bound(value * most_unlike);
    });
    return in_own_cycles(std::move(series));
}

inline step_series without_long_steps(step_series series) {
    std::erase_if(series.values, [limit = longest_ordinary(series.values)](double value) {
        return value > limit;
    });
    return {std::move(series.values)};
}

using series_pair = std::pair<step_series, step_series>;

/// Long steps that come in a cycle are the runs' work. How many others a recording caught is
/// chance, even if both caught some.
inline series_pair ordinary_steps(step_series const& before, step_series const& after) {
    auto a = without_stalls(before, after);
    auto b = without_stalls(after, before);
    if (a.cycle > 1 && b.cycle > 1) {
        return {std::move(a), std::move(b)};
    }
    return {without_long_steps(std::move(a)), without_long_steps(std::move(b))};
}

inline bool skips_steps(step_series const& series) {
    auto const skipped = std::ranges::count(series.values, 0.0);
    return skipped > 0 && skipped < std::ssize(series.values);
}

inline step_series without_skipped_steps(step_series series) {
    std::erase(series.values, 0.0);
    return {std::move(series.values)};
}

} // namespace runlens::detail
