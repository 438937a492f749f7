#pragma once

// The few statistics that verdicts rest on.

#include <runlens/core/version.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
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

/// The chance of `successes` or more in `trials`, each with chance `p`, which is below 1.
inline double binomial_tail(std::int64_t successes, std::int64_t trials, double p) {
    // This is the logarithm of the chance of exactly k successes.
    double log_term = static_cast<double>(trials) * std::log1p(-p);
    double tail = 0;
    for (std::int64_t k = 0; k <= trials; ++k) {
        if (k >= successes) {
            tail += std::exp(log_term);
        }
        log_term +=
            std::log(static_cast<double>(trials - k) / static_cast<double>(k + 1) * p / (1 - p));
    }
    return tail;
}

/// The chance that Student's t exceeds `t`. The degrees are rounded down and capped, which errs
/// towards a greater chance; for whole degrees the distribution is a finite series in the cosine.
inline double student_tail(double t, double degrees_of_freedom) {
    constexpr double most_degrees = 1000;
    constexpr double rounding_slack = 1e-9;
    auto const degrees =
        static_cast<int>(std::clamp(degrees_of_freedom + rounding_slack, 1.0, most_degrees));
    bool const is_odd = degrees % 2 == 1;
    double const angle = std::atan(t / std::sqrt(degrees));
    double const cosine = std::cos(angle);
    double series = 0;
    double term = is_odd ? cosine : 1;
    for (int power = is_odd ? 1 : 0; power <= degrees - 2; power += 2) {
        series += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    series *= std::sin(angle);
    double const within = is_odd ? (angle + series) * 2 / std::numbers::pi : series;
    return (1 - within) / 2;
}

/// The t whose `student_tail` is `chance`, which is below a half.
inline double student_point(double chance, double degrees_of_freedom) {
    constexpr int halvings = 40;
    double low = 0;
    double high = 1 / chance; // Even one degree has less than `chance` beyond this.
    for (int i = 0; i < halvings; ++i) {
        double const middle = std::midpoint(low, high);
        if (student_tail(middle, degrees_of_freedom) > chance) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return high;
}

} // namespace runlens::detail
