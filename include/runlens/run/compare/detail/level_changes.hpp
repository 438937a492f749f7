#pragma once

// Divides a series into levels. docs/definitions/verdicts.md gives the method.

#include <runlens/core/detail/distributions.hpp>
#include <runlens/core/detail/statistics.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>
#include <span>
#include <vector>

namespace runlens::detail {

inline constexpr std::size_t fewest_runs = 6;

struct series_level {
    std::size_t start = 0; ///< The place of its first value in the series.
    std::size_t count = 0; ///< Of its ordinary values.
    double mean = 0;
    bool is_drift = false; ///< From the level before.
};

struct levelled_series {
    std::vector<series_level> levels{};
    std::vector<std::size_t> odd{}; ///< The places of single values that lie far out.
    double noise = 0;
    double degrees_of_freedom = 0;
};

/// From the steps between neighbours, of which changes and odd values may be three in ten.
inline double rough_noise(std::span<double const> values) {
    constexpr double normal_point = 1.036; // Below it lie 70% of the sizes of a standard normal.
    std::vector<double> steps;
    double largest = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        steps.push_back(std::abs(values[i] - values[i - 1]));
        largest = std::max({largest, std::abs(values[i]), std::abs(values[i - 1])});
    }
    std::ranges::sort(steps);
    return std::max({steps[(steps.size() - 1) * 7 / 10] / normal_point / std::numbers::sqrt2,
                     largest * 1e-9, std::numeric_limits<double>::min()});
}

/// Far from both of its nearest neighbours, on the same side.
inline bool is_odd_value(std::span<double const> values, std::size_t i, double noise) {
    constexpr double far = 4.5;
    auto const one = values[i] - values[i == 0 ? 2 : i - 1];
    auto const other = values[i] - values[i + 1 == values.size() ? i - 2 : i + 1];
    return (one > 0) == (other > 0) && std::min(std::abs(one), std::abs(other)) > far * noise;
}

/// The starts of the levels that leave the least squares, at a price for each level. A level has
/// two values or more. The values are in units of the noise.
inline std::vector<std::size_t> cheapest_starts(std::span<double const> values) {
    auto const price = 2 * std::log(static_cast<double>(values.size()));
    std::vector<double> cost(values.size() + 1, HUGE_VAL);
    std::vector<std::size_t> last_start(values.size() + 1);
    cost[0] = 0;
    for (std::size_t end = 2; end <= values.size(); ++end) {
        double sum = 0;
        double squares = 0;
        for (auto start = end; start-- > 0;) {
            auto const value = values[start] - values[end - 1];
            sum += value;
            squares += value * value;
            auto const within = squares - sum * sum / static_cast<double>(end - start);
            if (end - start > 1 && cost[start] + within + price < cost[end]) {
                cost[end] = cost[start] + within + price;
                last_start[end] = start;
            }
        }
    }
    std::vector<std::size_t> starts;
    for (auto end = values.size(); end > 0; end = last_start[end]) {
        starts.insert(starts.begin(), last_start[end]);
    }
    return starts;
}

inline levelled_series levels_at(std::span<double const> values,
                                 std::vector<std::size_t> const& starts) {
    levelled_series found{.degrees_of_freedom = static_cast<double>(values.size() - starts.size())};
    double squares = 0;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        auto const level = values.subspan(
            starts[i], (i + 1 < starts.size() ? starts[i + 1] : values.size()) - starts[i]);
        found.levels.push_back({starts[i], level.size(), mean_of(level)});
        squares +=
            level.size() > 1 ? variance_of(level) * static_cast<double>(level.size() - 1) : 0;
    }
    found.noise = std::sqrt(squares / found.degrees_of_freedom);
    return found;
}

/// Drops the least sure change until each that is left would arise by chance, at any of the places,
/// less often than `error_rate`.
inline levelled_series sure_levels(std::span<double const> values, double error_rate) {
    auto starts = cheapest_starts(values);
    while (true) {
        auto found = levels_at(values, starts);
        double least_t = HUGE_VAL;
        std::size_t weakest = 0;
        for (std::size_t i = 1; i < found.levels.size(); ++i) {
            auto const& before = found.levels[i - 1];
            auto const& after = found.levels[i];
            auto const spread = std::sqrt(1 / static_cast<double>(before.count) +
                                          1 / static_cast<double>(after.count));
            if (auto const t = std::abs(after.mean - before.mean) / spread; t < least_t) {
                least_t = t;
                weakest = i;
            }
        }
        // A level between two others was chosen from all pairs of places.
        auto const places = std::pow(static_cast<double>(values.size()), starts.size() > 2 ? 2 : 1);
        if (weakest == 0 ||
            2 * places * student_tail(least_t / found.noise, found.degrees_of_freedom) <
                error_rate) {
            return found;
        }
        starts.erase(starts.begin() + static_cast<std::ptrdiff_t>(weakest));
    }
}

/// Whether a straight line leaves under half the squares that a step at `split` does.
inline bool is_nearer_a_line(std::span<double const> values, std::size_t split) {
    auto const count = static_cast<double>(values.size());
    auto const mean = mean_of(values);
    double product = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        product += (static_cast<double>(i) - (count - 1) / 2) * (values[i] - mean);
    }
    auto const about_line =
        variance_of(values) * (count - 1) - product * product * 12 / (count * (count * count - 1));
    auto const noise = levels_at(values, {0, split}).noise;
    return 2 * about_line < noise * noise * (count - 2);
}

/// There must be `fewest_runs` values.
inline levelled_series find_levels(std::span<double const> values, double error_rate) {
    auto const unit = rough_noise(values);
    std::vector<std::size_t> places;
    std::vector<std::size_t> odd;
    std::vector<double> ordinary;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (3 * odd.size() < values.size() && is_odd_value(values, i, unit)) {
            odd.push_back(i);
        } else {
            places.push_back(i);
            ordinary.push_back(values[i] / unit);
        }
    }
    auto found = sure_levels(ordinary, error_rate);
    for (std::size_t i = 1; i < found.levels.size(); ++i) {
        auto const& before = found.levels[i - 1];
        auto const both =
            std::span{ordinary}.subspan(before.start, before.count + found.levels[i].count);
        found.levels[i].is_drift =
            both.size() >= fewest_runs && is_nearer_a_line(both, before.count);
    }
    for (auto& level : found.levels) {
        level.start = level.start == 0 ? 0 : places[level.start];
        level.mean *= unit;
    }
    found.noise *= unit;
    found.odd = odd;
    return found;
}

} // namespace runlens::detail
