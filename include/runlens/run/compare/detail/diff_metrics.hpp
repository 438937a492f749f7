#pragma once

#include <runlens/core/detail/redaction/secret_names.hpp>
#include <runlens/run/compare/detail/noise.hpp>
#include <runlens/run/description/redact.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Whether more of a metric is better, by the last word of its name that tells.
inline std::optional<bool> is_more_better(std::string_view name) {
    auto const words = words_of_name(name.substr(0, name.find('@')));
    for (auto word = words.rbegin(); word != words.rend(); ++word) {
        if (is_any_of(*word, {"scale", "weight", "coef", "norm", "timestamp", "total"})) {
            return std::nullopt; // As in `loss_scale`.
        }
        bool const is_rate = word + 1 != words.rend() && word[1] == "per" &&
                             is_any_of(*word, {"s", "sec", "second"});
        if (is_rate ||
            is_any_of(*word, {"accuracy", "acc", "auc", "precision", "recall", "bleu", "rouge",
                              "reward", "throughput", "tps", "mfu", "tflops"})) {
            return true;
        }
        if (is_any_of(*word, {"loss", "error", "perplexity", "ppl", "mse", "mae", "rmse", "wer",
                              "latency", "time"})) {
            return false;
        }
    }
    return std::nullopt;
}

inline std::optional<std::int64_t> last_logged_step(run_record const& run) {
    std::optional<std::int64_t> last;
    for (auto const& metric : run.metrics) {
        last = std::max(last, metric.last_step);
    }
    return last;
}

inline std::optional<double> figure_of(recorded_metric const* metric, aggregation how) {
    if (metric == nullptr || !metric->last) { // A run that diverged has no average worth comparing.
        return std::nullopt;
    }
    if (how == aggregation::last) {
        return metric->last;
    }
    return how == aggregation::average ? metric->average : metric->median;
}

/// The variance of the figure, for points whose variance is 1.
inline double variance_factor(aggregation how, std::int64_t points) {
    if (how == aggregation::last) {
        return 1;
    }
    double const of_mean = 1 / static_cast<double>(points);
    return how == aggregation::average ? of_mean : std::numbers::pi / 2 * of_mean;
}

inline std::optional<uncertainty> uncertainty_of(recorded_metric const& metric, aggregation how) {
    if (!metric.scatter || metric.points < std::int64_t{fewest_steps}) {
        return std::nullopt;
    }
    // Neighbouring second differences share points, so each is worth about half of a free one.
    return uncertainty{*metric.scatter * *metric.scatter * variance_factor(how, metric.points),
                       std::max(static_cast<double>(metric.scatter_points) / 2, 2.0)};
}

/// Of the change in the last point, by how closely the points before it follow each other in the
/// two runs. Nothing unless both curves have every point, at the same steps.
inline std::optional<uncertainty> uncertainty_of_last_pair(recorded_metric const& before,
                                                           recorded_metric const& after) {
    using point = std::pair<std::int64_t, double>;
    auto const count =
        std::min(before.curve.size(), static_cast<std::size_t>(before.scatter_points));
    if (count <= fewest_steps || std::ssize(before.curve) != before.points ||
        std::ssize(after.curve) != after.points ||
        !std::ranges::equal(before.curve, after.curve, {}, &point::first, &point::first)) {
        return std::nullopt;
    }
    auto const leading_up = [&](recorded_metric const& metric) {
        std::vector<double> values;
        for (auto const& [step, value] : std::span{metric.curve}.last(count).first(count - 1)) {
            values.push_back(value);
        }
        return values;
    };
    return uncertainty_of_pair(leading_up(before), leading_up(after));
}

/// A run that scatters far more than its baseline has changed, so that is not all taken for noise.
/// Else a loss that explodes would be its own excuse.
inline std::optional<uncertainty> uncertainty_of_change(recorded_metric const& before,
                                                        recorded_metric const& after,
                                                        aggregation how) {
    constexpr double most_variance_ratio = 100;
    auto const earlier = uncertainty_of(before, how);
    auto later = uncertainty_of(after, how);
    if (earlier && later) {
        later->variance = std::min(later->variance, most_variance_ratio * earlier->variance);
    }
    return narrower_of(uncertainty_between(earlier, later),
                       how == aggregation::last ? uncertainty_of_last_pair(before, after)
                                                : std::nullopt);
}

/// Either may be null.
inline metric_change compare_metric(recorded_metric const* before, recorded_metric const* after,
                                    aggregation how) {
    metric_change row{(before != nullptr ? before : after)->name, figure_of(before, how),
                      figure_of(after, how)};
    if (before == nullptr || after == nullptr) {
        row.direction = before == nullptr ? metric_direction::added : metric_direction::removed;
        return row;
    }
    if (!row.before || !row.after || !std::isfinite(*row.after - *row.before)) {
        row.direction = metric_direction::not_finite;
        return row;
    }
    row.change = *row.after - *row.before;
    row.before_step = before->last_step;
    row.after_step = after->last_step;
    if (double const relative = *row.change / std::abs(*row.before); std::isfinite(relative)) {
        row.relative = relative;
    }
    row.margin = margin_of(uncertainty_of_change(*before, *after, how));
    row.certainty = !before->last_step && !after->last_step ? certainty::no_steps
                                                            : certainty_of(*row.change, row.margin);
    row.direction = row.change > 0 ? metric_direction::up : metric_direction::down;
    if (auto const more_is_better = is_more_better(row.name)) {
        row.is_better = *more_is_better == (row.change > 0);
    }
    return row;
}

/// Every metric of either run, changed or not, by name.
inline std::vector<metric_change> compare_metrics(run_record const& before, run_record const& after,
                                                  aggregation how) {
    std::map<std::string_view, std::pair<recorded_metric const*, recorded_metric const*>> pairs;
    for (auto const& metric : before.metrics) {
        pairs[metric.name].first = &metric;
    }
    for (auto const& metric : after.metrics) {
        pairs[metric.name].second = &metric;
    }
    std::vector<metric_change> rows;
    for (auto const& [name, pair] : pairs) {
        rows.push_back(compare_metric(pair.first, pair.second, how));
    }
    return rows;
}

} // namespace runlens::detail
