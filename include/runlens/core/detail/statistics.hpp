#pragma once

// The middle and the spread of a sample.

#include <runlens/core/version.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `values` must not be empty.
inline double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

/// The lesser of two middle values, and so one of `values`, which must not be empty.
inline double lower_median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[(values.size() - 1) / 2];
}

/// The median distance from the median. `values` must not be empty.
inline double median_deviation(std::vector<double> values) {
    double const middle = median(values);
    for (auto& value : values) {
        value = std::abs(value - middle);
    }
    return median(std::move(values));
}

/// `values` must not be empty.
inline double mean_of(std::span<double const> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// The variance of a sample, which takes two values.
inline double variance_of(std::span<double const> values) {
    double const mean = mean_of(values);
    double squares = 0;
    for (auto const value : values) {
        squares += (value - mean) * (value - mean);
    }
    return squares / static_cast<double>(values.size() - 1);
}

} // namespace runlens::detail
