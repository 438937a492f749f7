#pragma once

// Cycles and stalls in a series of steps. Each is told from noise by a test at
// `pattern_error_rate`.

#include <runlens/core/detail/distributions.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/run/compare/detail/noise.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A cycle must be seen twice, and leave enough steps over to show the noise.
inline bool has_room_for_cycle(std::size_t steps, std::size_t cycle) {
    return cycle + std::max(cycle, fewest_steps) <= steps;
}

/// The cycle, as of gradient accumulation, whose places differ most by Fisher's F. It is 1 if
/// chance could make some cycle look as good.
inline std::size_t cycle_of(std::span<double const> times) {
    constexpr std::size_t longest_tried = 128; // This only bounds the work.
    auto const count = static_cast<double>(times.size());
    std::size_t best = 1;
    double best_ratio = 0;
    double tries = 0;
    for (std::size_t cycle = 2; cycle <= longest_tried && has_room_for_cycle(times.size(), cycle);
         ++cycle) {
        auto const places = static_cast<double>(cycle);
        double const within = variance_within_cycle(times, cycle);
        double const between =
            (variance_of(times) * (count - 1) - within * (count - places)) / (places - 1);
        if (between > 0 && between > best_ratio * within) {
            best = cycle;
            if (within == 0) {
                return best;
            }
            best_ratio = between / within;
        }
        ++tries;
    }
    auto const places = static_cast<double>(best);
    return best > 1 &&
                   tries * fisher_tail(best_ratio, places - 1, count - places) <= pattern_error_rate
               ? best
               : 1;
}

/// A part of a cycle would weigh its long or its short steps too much. A figure may have a cycle
/// that the step times do not show, as a small optimizer's kernel has under gradient accumulation.
inline step_series in_own_cycles(step_series series) {
    series.cycle = std::max(series.cycle, cycle_of(series.values));
    auto const odd = static_cast<std::ptrdiff_t>(series.values.size() % series.cycle);
    series.values.erase(series.values.begin(), series.values.begin() + odd);
    return series;
}

/// A stall is a step that exceeds the median of its place in the cycle by more than noise lets any
/// step of the run, by Student's t. This puts that median in the place of each.
inline std::vector<double> with_stalls_levelled(std::vector<double> times, std::size_t cycle) {
    // Stalls do not inflate the median deviation, and for normal noise this makes it the standard
    // one.
    constexpr double to_standard_deviation = 1.4826;
    if (times.size() < fewest_steps) {
        return times;
    }
    auto const count = static_cast<double>(times.size());
    double const most_excess = student_point(pattern_error_rate / count, count - 1) *
                               to_standard_deviation * median_deviation(times);
    for (std::size_t place = 0; place < cycle; ++place) {
        double const usual = lower_median(at_place(times, place, cycle));
        for (auto i = place; i < times.size(); i += cycle) {
            times[i] = times[i] - usual > most_excess ? usual : times[i];
        }
    }
    return times;
}

using series_pair = std::pair<step_series, step_series>;

/// Both runs with their stalls levelled, since how many a recording caught is chance; nothing if
/// neither has one. A stall can hide one run's cycle, so the other's serves for both.
inline std::optional<series_pair> without_stalls(step_series const& before,
                                                 step_series const& after) {
    auto cycle = std::max(before.cycle, after.cycle);
    if (!has_room_for_cycle(std::min(before.values.size(), after.values.size()), cycle)) {
        cycle = 1;
    }
    auto a = with_stalls_levelled(before.values, cycle);
    auto b = with_stalls_levelled(after.values, cycle);
    if (a == before.values && b == after.values) {
        return std::nullopt;
    }
    return series_pair{in_own_cycles({std::move(a), cycle}), in_own_cycles({std::move(b), cycle})};
}

/// The steps of both runs in which a figure is not 0; nothing unless both have some of each kind.
/// Whole cycles need no such help.
inline std::optional<series_pair> where_it_occurs(step_series const& before,
                                                  step_series const& after) {
    series_pair kept{{before.values}, {after.values}};
    bool const both_skip =
        std::erase(kept.first.values, 0.0) > 0 && std::erase(kept.second.values, 0.0) > 0;
    if (!both_skip || kept.first.values.empty() || kept.second.values.empty() ||
        (before.cycle > 1 && after.cycle > 1)) {
        return std::nullopt;
    }
    return kept;
}

} // namespace runlens::detail
