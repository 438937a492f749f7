#pragma once

// How far noise alone could have moved a figure. docs/definitions/verdicts.md gives the method.

#include <runlens/core/detail/distributions.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace runlens::detail {

inline constexpr std::size_t fewest_steps = 3;

/// How often noise may be taken for a cycle, a stall, or a likeness between the runs. It is the
/// default whatever the gates are given, so that the reported change does not depend on that.
inline constexpr double pattern_error_rate = 0.01;

struct uncertainty {
    double variance; ///< Of the figure, not of its samples.
    double degrees_of_freedom;
};

/// A figure in each step of one run. The steps are whole cycles.
struct step_series {
    std::vector<double> values{};
    std::size_t cycle = 1; ///< Steps this far apart do the same work.
};

/// The values that have one place in the cycle.
inline std::vector<double> at_place(std::span<double const> values, std::size_t place,
                                    std::size_t cycle) {
    std::vector<double> alike;
    for (auto i = place; i < values.size(); i += cycle) {
        alike.push_back(values[i]);
    }
    return alike;
}

/// The variance of the values about the mean of their place in the cycle, which they outnumber.
inline double variance_within_cycle(std::span<double const> values, std::size_t cycle) {
    double squares = 0;
    for (std::size_t place = 0; place < cycle; ++place) {
        auto const alike = at_place(values, place, cycle);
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

/// Whether two series of one length are correlated beyond chance, by Pearson's test.
inline bool rise_and_fall_together(std::span<double const> a, std::span<double const> b) {
    double const mean_a = mean_of(a);
    double const mean_b = mean_of(b);
    auto const count = static_cast<double>(a.size());
    double covariance = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        covariance += (a[i] - mean_a) * (b[i] - mean_b) / (count - 1);
    }
    double const unshared = variance_of(a) * variance_of(b) - covariance * covariance;
    return covariance > 0 &&
           (unshared <= 0 || student_tail(covariance * std::sqrt((count - 2) / unshared),
                                          count - 2) <= pattern_error_rate);
}

/// Of the difference between one step and the same step of the other run; nothing unless the runs
/// rise and fall together, which is their work and not noise. The quicker run is scaled up to the
/// slower, since scaling the slower down would shrink its noise, and pass that off as likeness.
inline std::optional<uncertainty> uncertainty_of_pair(std::span<double const> before,
                                                      std::span<double const> after) {
    if (before.size() != after.size() || before.size() < fewest_steps ||
        !rise_and_fall_together(before, after)) {
        return std::nullopt;
    }
    double const larger = std::max(mean_of(before), mean_of(after));
    double const before_scale = mean_of(before) > 0 ? larger / mean_of(before) : 1;
    double const after_scale = mean_of(after) > 0 ? larger / mean_of(after) : 1;
    std::vector<double> residuals;
    for (std::size_t i = 0; i < before.size(); ++i) {
        residuals.push_back(after_scale * after[i] - before_scale * before[i]);
    }
    return uncertainty{variance_of(residuals), static_cast<double>(residuals.size() - 1)};
}

inline std::optional<uncertainty> narrower_of(std::optional<uncertainty> apart,
                                              std::optional<uncertainty> paired) {
    return apart && paired && paired->variance < apart->variance ? paired : apart;
}

/// Of the difference between two means.
inline std::optional<uncertainty> uncertainty_of_change(step_series const& before,
                                                        step_series const& after) {
    auto paired = uncertainty_of_pair(before.values, after.values);
    if (paired) {
        paired->variance /= static_cast<double>(before.values.size());
    }
    return narrower_of(uncertainty_between(uncertainty_of_mean(before), uncertainty_of_mean(after)),
                       paired);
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
