#pragma once

// How far noise alone could have moved a figure. docs/comparing.md gives the method.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace runlens::detail {

inline constexpr std::size_t fewest_steps = 3;

struct uncertainty {
    double variance; ///< Of the figure, not of its samples.
    double degrees_of_freedom;
};

/// A figure in each step of one run. The steps are whole cycles.
struct step_series {
    std::vector<double> values{};
    std::size_t cycle = 1; ///< Steps this far apart do the same work.
};

/// The variance of the values about the mean of their place in the cycle, which they outnumber.
inline double variance_within_cycle(std::span<double const> values, std::size_t cycle) {
    double squares = 0;
    for (std::size_t phase = 0; phase < cycle; ++phase) {
        std::vector<double> alike;
        for (auto i = phase; i < values.size(); i += cycle) {
            alike.push_back(values[i]);
        }
        squares +=
            alike.size() > 1 ? variance_of(alike) * static_cast<double>(alike.size() - 1) : 0;
    }
    return squares / static_cast<double>(values.size() - cycle);
}

/// The values must outnumber the cycle.
inline uncertainty scatter_of_mean(step_series const& series) {
    auto const count = series.values.size();
    return {variance_within_cycle(series.values, series.cycle) / static_cast<double>(count),
            static_cast<double>(count - series.cycle)};
}

inline std::optional<uncertainty> uncertainty_of_mean(step_series const& series) {
    return series.values.size() < fewest_steps ? std::nullopt
                                               : std::optional{scatter_of_mean(series)};
}

/// Welch's, for two independent figures.
inline std::optional<uncertainty> uncertainty_between(std::optional<uncertainty> a,
                                                      std::optional<uncertainty> b) {
    if (!a || !b || !std::isfinite(a->variance + b->variance)) {
        return std::nullopt;
    }
    double const variance = a->variance + b->variance;
    if (variance == 0) {
        return uncertainty{0, a->degrees_of_freedom + b->degrees_of_freedom};
    }
    return uncertainty{variance, 1 / (std::pow(a->variance / variance, 2) / a->degrees_of_freedom +
                                      std::pow(b->variance / variance, 2) / b->degrees_of_freedom)};
}

/// With each step held against the same step of the other run. The quicker run is scaled up to the
/// slower, since scaling the slower down would shrink its noise, and pass that off as likeness.
inline uncertainty paired_uncertainty(std::span<double const> before,
                                      std::span<double const> after) {
    double const larger = std::max(mean_of(before), mean_of(after));
    double const before_scale = mean_of(before) > 0 ? larger / mean_of(before) : 1;
    double const after_scale = mean_of(after) > 0 ? larger / mean_of(after) : 1;
    std::vector<double> residuals;
    for (std::size_t i = 0; i < before.size(); ++i) {
        residuals.push_back(after_scale * after[i] - before_scale * before[i]);
    }
    auto const count = static_cast<double>(residuals.size());
    return {variance_of(residuals) / count, count - 1};
}

/// `paired` if pairing helps more than it would by chance, and else `apart`.
inline uncertainty narrower_by_far(uncertainty apart, uncertainty paired) {
    constexpr double least_gain_from_pairing = 4;
    return paired.variance * least_gain_from_pairing < apart.variance ? paired : apart;
}

/// Of the difference between two means. If the steps of both runs rise and fall together, that is
/// their work and not noise, and they are compared in pairs.
inline std::optional<uncertainty> uncertainty_of_change(step_series const& before,
                                                        step_series const& after) {
    auto const apart = uncertainty_between(uncertainty_of_mean(before), uncertainty_of_mean(after));
    if (!apart || before.values.size() != after.values.size()) {
        return apart;
    }
    return narrower_by_far(*apart, paired_uncertainty(before.values, after.values));
}

/// The change that noise alone exceeds, in one direction, with this chance.
inline double margin_at(double chance, uncertainty const& noise) {
    return student_point(chance, noise.degrees_of_freedom) * std::sqrt(noise.variance);
}

/// Half the width of the 95% confidence interval.
inline std::optional<double> margin_of(std::optional<uncertainty> noise) {
    constexpr double chance_on_each_side = 0.025;
    return noise ? std::optional{margin_at(chance_on_each_side, *noise)} : std::nullopt;
}

inline certainty certainty_of(double change, std::optional<double> margin) {
    if (!margin) {
        return certainty::too_few_steps;
    }
    return std::abs(change) > *margin ? certainty::beyond_noise : certainty::within_noise;
}

} // namespace runlens::detail
