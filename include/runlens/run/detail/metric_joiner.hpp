#pragma once

// Joins a run's logs into one list of metrics, under names that are the same from run to run: no
// time stamp or run name enters them unless two logs clash.

#include <runlens/format/units.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/metrics/detail/json_lines.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/run/run_record.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Second differences cancel a trend, and have six times the variance of the points. The start of
/// a curve bends too much for that, so the later half is used.
inline void measure_scatter(recorded_metric& metric, std::vector<metric_point> const& points) {
    auto const used = std::min(points.size(), std::clamp<std::size_t>(points.size() / 2, 8, 100));
    if (used < 3) {
        return;
    }
    double squares = 0;
    for (auto i = points.size() - used + 2; i < points.size(); ++i) {
        squares += std::pow(points[i].value - 2 * points[i - 1].value + points[i - 2].value, 2);
    }
    if (std::isfinite(squares)) {
        metric.scatter = std::sqrt(squares / static_cast<double>(6 * (used - 2)));
        metric.scatter_points = static_cast<std::int64_t>(used);
    }
}

inline std::optional<double> finite(std::optional<double> value) {
    return value && std::isfinite(*value) ? value : std::nullopt;
}

template <class Iterator>
std::optional<double> reduce_points(Iterator first, Iterator last, aggregation how) {
    series_reducer reducer;
    std::for_each(first, last, [&](auto const& point) { reducer.add(point, how); });
    return finite(reducer.result(how));
}

/// `points` must not be empty.
inline recorded_metric record_series(std::vector<metric_point> points, std::size_t curve_points) {
    std::stable_sort(points.begin(), points.end(),
                     [](auto const& a, auto const& b) { return a.step < b.step; });
    recorded_metric metric{
        .last = finite(points.back().value),
        .average = reduce_points(points.begin(), points.end(), aggregation::average),
        .median = reduce_points(points.begin(), points.end(), aggregation::median),
        .last_step = points.back().step};
    std::erase_if(points, [](auto const& point) { return !std::isfinite(point.value); });
    metric.points = std::ssize(points);
    measure_scatter(metric, points);
    auto const count = std::min(metric.points, static_cast<std::int64_t>(curve_points));
    for (std::int64_t i = 0; i < count; ++i) {
        auto const first = points.begin() + i * metric.points / count;
        auto const last = points.begin() + (i + 1) * metric.points / count;
        auto const mean = reduce_points(first, last, aggregation::average).value_or(first->value);
        // Six digits are enough to draw.
        metric.curve.emplace_back(std::prev(last)->step, parse_double(fmt::format("{:.6g}", mean)));
    }
    return metric;
}

class metric_joiner {
public:
    explicit metric_joiner(std::vector<diagnostic>& diagnostics) : diagnostics_{&diagnostics} {}

    /// `origin` is a file, or a folder of event files, from the run's folder. Add them in path
    /// order.
    void add(std::filesystem::path const& origin, metric_run run, std::string prefix = {}) {
        auto const label = origin.stem().string();
        if (is_any_of(to_lower(label),
                      {"train", "training", "validation", "valid", "val", "eval", "test"})) {
            prefix = label + '/' + prefix;
        }
        bool const is_events =
            !run.sources.empty() && run.sources.front().format == format_type::tensorboard_summary;
        for (auto const& [name, value] : run.metrics) {
            if (!run.series.contains(name)) {
                add_piece(prefix + name, {origin, is_events, true, {{0, value}}});
            }
        }
        for (auto& [name, points] : run.series) {
            bool const is_the_axis =
                std::find(step_keys.begin(), step_keys.end(), name) != step_keys.end();
            if (!points.empty() && !is_the_axis) {
                add_piece(prefix + name, {origin, is_events, false, std::move(points)});
            }
        }
        for (auto const& [name, text] : run.dimensions) {
            constexpr std::string_view suffix = "/text_summary";
            dimensions[prefix + name.substr(0, name.size() - (name.ends_with(suffix) ? suffix.size()
                                                                                     : 0))] = text;
        }
    }

    std::vector<recorded_metric> finish() {
        constexpr std::size_t all_curve_points = 40'000; // About 0.7 MB of JSON.
        auto const curve_points = std::clamp<std::size_t>(
            all_curve_points / std::max<std::size_t>(logs_.size(), 1), 2, 200);
        std::vector<recorded_metric> metrics;
        for (auto& [name, logs] : logs_) {
            drop_copies(logs);
            for (auto& log : logs) {
                auto metric = record_series(std::move(log.points), curve_points);
                metric.name = &log == logs.data() ? name : name + '@' + log.origin.string();
                if (log.is_result) {
                    metric.last_step.reset();
                    metric.curve.clear();
                }
                if (metric.name != name) {
                    diagnostics_->push_back(
                        {"name_clash", log.origin.string() + ": another log has a different " +
                                           name + "; this one is kept as " + metric.name});
                }
                metrics.push_back(std::move(metric));
            }
        }
        std::stable_sort(metrics.begin(), metrics.end(),
                         [](auto const& a, auto const& b) { return a.name < b.name; });
        return metrics;
    }

    std::map<std::string, std::string> dimensions;

private:
    struct log_piece {
        std::filesystem::path origin;
        bool is_events;
        bool is_result;
        std::vector<metric_point> points;
    };

    static std::string without_digits(std::filesystem::path const& path) {
        auto text = path.string();
        std::erase_if(text, is_digit);
        return text;
    }

    /// Places that differ only in their numbers hold one log: from a later start, or from another
    /// rank.
    void add_piece(std::string const& name, log_piece piece) {
        auto& logs = logs_[name];
        auto const same = std::find_if(logs.begin(), logs.end(), [&](auto const& log) {
            return !log.is_result && !piece.is_result &&
                   without_digits(log.origin) == without_digits(piece.origin);
        });
        if (same == logs.end()) {
            logs.push_back(std::move(piece));
        } else if (rank_in_name(same->origin.string()) != rank_in_name(piece.origin.string())) {
            faults_.note("rank_logs_left_out", {},
                         "several ranks log " + name + "; that of " + same->origin.string() +
                             " is kept");
        } else {
            if (piece.points.front().step <= same->points.back().step) {
                faults_.note("folders_joined", {},
                             same->origin.string() + " and " + piece.origin.string() +
                                 " log the same steps of " + name + ", and are read as one run");
            }
            same->points.insert(same->points.end(), piece.points.begin(), piece.points.end());
        }
    }

    /// Trainers write one metric to several loggers, and event files round it to a float. Of logs
    /// that agree where the shorter ends, the longest is kept.
    static void drop_copies(std::vector<log_piece>& logs) {
        std::stable_sort(logs.begin(), logs.end(), [](auto const& a, auto const& b) {
            return std::pair{b.points.size(), a.is_events} <
                   std::pair{a.points.size(), b.is_events};
        });
        auto const is_copy = [&](log_piece const& log) {
            auto const end = log.points.back();
            return std::any_of(
                logs.front().points.begin(), logs.front().points.end(), [&](auto const& point) {
                    return (log.is_result || point.step == end.step) &&
                           !(std::abs(point.value - end.value) > 1e-6 * std::abs(end.value));
                });
        };
        logs.erase(std::remove_if(logs.begin() + 1, logs.end(), is_copy), logs.end());
    }

    std::vector<diagnostic>* diagnostics_;
    fault_counter faults_{*diagnostics_};
    std::map<std::string, std::vector<log_piece>> logs_;
};

} // namespace runlens::detail
