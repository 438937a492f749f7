#pragma once

// Whether two noisy figures differ, by Welch's t interval at 95%.

#include <runlens/run/run_diff.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <vector>

namespace runlens::detail {

struct uncertainty {
    double variance; ///< Of the figure, not of its samples.
    double degrees_of_freedom;
};

/// Student's 97.5% point. Degrees are rounded down, which errs towards a wider interval.
inline double student_t(double degrees) {
    constexpr std::array few{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    auto const whole = std::max(std::floor(degrees + 1e-9), 1.0);
    return whole <= few.size() ? few[static_cast<std::size_t>(whole) - 1]
                               : 1.96 + 2.372 / whole + 3.1 / (whole * whole);
}

/// Nothing for fewer than three samples.
inline std::optional<uncertainty> uncertainty_of_mean(std::vector<nanoseconds> const& samples) {
    if (samples.size() < 3) {
        return std::nullopt;
    }
    auto const count = static_cast<double>(samples.size());
    double const mean = std::accumulate(samples.begin(), samples.end(), 0.0,
                                        [](double sum, nanoseconds sample) {
                                            return sum + static_cast<double>(sample);
                                        }) /
                        count;
    double squares = 0;
    for (auto const sample : samples) {
        squares += std::pow(static_cast<double>(sample) - mean, 2);
    }
    return uncertainty{squares / (count - 1) / count, count - 1};
}

/// Half the width of the interval for a difference.
inline std::optional<double> margin_between(std::optional<uncertainty> a,
                                            std::optional<uncertainty> b) {
    if (!a || !b || !std::isfinite(a->variance + b->variance)) {
        return std::nullopt;
    }
    double const variance = a->variance + b->variance;
    if (variance == 0) {
        return 0;
    }
    double const degrees = 1 / (std::pow(a->variance / variance, 2) / a->degrees_of_freedom +
                                std::pow(b->variance / variance, 2) / b->degrees_of_freedom);
    return student_t(degrees) * std::sqrt(variance);
}

inline certainty certainty_of(double change, std::optional<double> margin) {
    return !margin                      ? certainty::too_few_steps
           : std::abs(change) > *margin ? certainty::beyond_noise
                                        : certainty::within_noise;
}

} // namespace runlens::detail
