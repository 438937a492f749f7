#pragma once

// From the runs' points to each figure's changes, and to the gates on the newest run.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/run/compare/detail/diff_workload.hpp>
#include <runlens/run/compare/detail/judge_gate.hpp>
#include <runlens/run/compare/detail/level_changes.hpp>
#include <runlens/run/compare/detail/run_point.hpp>
#include <runlens/run/compare/run_trend.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace runlens::detail {

/// The chance of a change in a steady series. All the metrics of a history share one such chance.
inline constexpr double trend_error_rate = 0.003;

/// The runs that have a figure.
struct figure_series {
    std::vector<std::size_t> runs{};
    std::vector<double> values{};
};

inline figure_series series_in(std::span<run_point const> points, figure_key const& key) {
    figure_series series;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (auto const found = points[i].figures.find(key); found != points[i].figures.end()) {
            series.runs.push_back(i);
            series.values.push_back(found->second);
        }
    }
    return series;
}

/// A part that a run does not list counts as 0 there.
inline part_values median_parts(std::span<run_point const> points,
                                std::span<std::size_t const> runs, gate_unit unit) {
    std::map<part_values::key_type, std::vector<double>> all;
    for (auto const run : runs) {
        if (auto const parts = points[run].parts.find(unit); parts != points[run].parts.end()) {
            for (auto const& [name, value] : parts->second) {
                all[name].push_back(value);
            }
        }
    }
    part_values medians;
    for (auto& [name, values] : all) {
        values.resize(runs.size());
        medians[name] = median(values);
    }
    return medians;
}

inline std::vector<change_part> parts_that_moved(part_values before, part_values after,
                                                 double change) {
    constexpr std::size_t most = 5;
    for (auto const& [name, value] : before) {
        after.try_emplace(name);
    }
    std::vector<change_part> parts;
    for (auto const& [name, value] : after) {
        if ((value - before[name]) / change >= 0.1) {
            parts.push_back({name.first, name.second, before[name], value});
        }
    }
    std::ranges::stable_sort(parts, std::greater{},
                             [](auto const& part) { return std::abs(part.after - part.before); });
    parts.resize(std::min(parts.size(), most));
    return parts;
}

inline figure_trend trend_of(std::span<run_point const> points,
                             std::vector<std::string> const& names, figure_key const& key,
                             double error_rate) {
    constexpr std::size_t most_compared = 5;
    auto const series = series_in(points, key);
    figure_trend figure{key.name, key.unit, std::vector<std::optional<double>>(points.size())};
    figure.levels = figure.values;
    for (std::size_t i = 0; i < series.runs.size(); ++i) {
        figure.values[series.runs[i]] = series.values[i];
    }
    if (series.values.size() < fewest_runs) {
        return figure;
    }
    auto const found = find_levels(series.values, error_rate);
    figure.noise = found.noise;
    for (auto const place : found.odd) {
        figure.odd_runs.push_back(names[series.runs[place]]);
    }
    for (std::size_t i = 0; i < found.levels.size(); ++i) {
        auto const& level = found.levels[i];
        auto const from_start = std::span{series.runs}.subspan(level.start);
        for (auto const run : from_start) {
            figure.levels[run] = level.mean;
        }
        if (i == 0) {
            continue;
        }
        auto const& old = found.levels[i - 1];
        auto const earlier =
            std::span{series.runs}.first(level.start).last(std::min(old.count, most_compared));
        auto const later = from_start.first(std::min(level.count, most_compared));
        figure.changes.push_back(
            {names[later.front()], names[earlier.back()], old.mean, level.mean,
             old.mean == 0 ? std::nullopt
                           : std::optional{(level.mean - old.mean) / std::abs(old.mean)},
             diff(config{points[earlier.back()].settings}, config{points[later.front()].settings}),
             parts_that_moved(median_parts(points, earlier, key.unit),
                              median_parts(points, later, key.unit), level.mean - old.mean),
             compare_workloads(points[earlier.back()].workload, points[later.front()].workload,
                               std::nullopt),
             level.is_drift});
    }
    return figure;
}

inline std::set<figure_key> figures_in(std::span<run_point const> points) {
    std::set<figure_key> keys;
    for (auto const& point : points) {
        for (auto const& [key, value] : point.figures) {
            keys.insert(key);
        }
    }
    return keys;
}

/// The newest run against the level that its history ends on, with the noise of a single run.
inline gated_figure newest_against_history(std::span<run_point const> points,
                                           run_trend const& trend, std::string const& name) {
    auto const keys = figures_in(points);
    auto const key = std::ranges::find(keys, name, &figure_key::name);
    if (!trend.unread_runs.empty() && trend.unread_runs.back() == trend.runs.back()) {
        return obstructed(gate_words::run_unread(trend.runs.back()));
    }
    if (key == keys.end()) {
        std::vector<std::string> names;
        std::ranges::transform(keys, std::back_inserter(names), &figure_key::name);
        return obstructed(gate_words::in_no_run + did_you_mean(name, names));
    }
    auto const newest = points.back().figures.find(*key);
    auto const history = series_in(points.first(points.size() - 1), *key).values;
    if (newest == points.back().figures.end()) {
        return obstructed(gate_words::not_in_newest);
    }
    if (history.size() < fewest_runs) {
        return obstructed(gate_words::too_few_runs);
    }
    auto const found = find_levels(history, trend_error_rate);
    auto const& level = found.levels.back();
    auto const variance = found.noise * found.noise * (1 + 1 / static_cast<double>(level.count));
    gated_figure figure{
        key->unit,
        {level.mean, newest->second - level.mean, uncertainty{variance, found.degrees_of_freedom}}};
    figure.remark = gate_words::against_runs(static_cast<std::int64_t>(level.count));
    figure.less_noise = "run it again";
    if (!trend.unread_runs.empty()) {
        figure.doubt = gate_words::run_unread(trend.unread_runs.back());
    } else if (points.back().flaw) {
        figure.doubt = gate_words::left_out("newest", *points.back().flaw);
    }
    return figure;
}

/// `trend` has its runs, and `points` one for each of those.
inline void add_figures_and_gates(run_trend& trend, std::span<run_point const> points,
                                  std::vector<gate> const& gates) {
    auto const keys = figures_in(points);
    auto const metrics = std::ranges::count(keys, gate_unit::absolute, &figure_key::unit);
    for (auto const& key : keys) {
        auto const sharing = key.unit == gate_unit::absolute ? metrics : 1;
        trend.figures.push_back(
            trend_of(points, trend.runs, key, trend_error_rate / static_cast<double>(sharing)));
    }
    for (auto const& rule : gates) {
        trend.gates.push_back(
            judge_gate(rule, newest_against_history(points, trend, rule.name), {}));
    }
}

} // namespace runlens::detail
