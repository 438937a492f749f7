#pragma once

// Reduces one series to what a record keeps of it.

#include <runlens/format/units.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace runlens::detail {

/// Second differences cancel a trend, and have six times the variance of the points. The start of
/// a curve bends too much for that, so the later half is used. A spike or a jump is an event, not
/// noise, and is left out.
inline void measure_scatter(recorded_metric& metric, std::vector<metric_point> const& points) {
    auto const used = std::min(points.size(), std::clamp<std::size_t>(points.size() / 2, 8, 100));
    if (used < 3) {
        return;
    }
    std::span const tail = std::span{points}.last(used);
    std::vector<double> bends;
    for (std::size_t i = 2; i < used; ++i) {
        double const bend = std::abs(tail[i].value - 2 * tail[i - 1].value + tail[i - 2].value);
        bends.push_back(std::isnan(bend) ? HUGE_VAL : bend);
    }
    std::sort(bends.begin(), bends.end());
    std::erase_if(bends,
                  [usual = bends[bends.size() * 3 / 4]](double bend) { return bend > 4 * usual; });
    double scatter = std::sqrt(std::inner_product(bends.begin(), bends.end(), bends.begin(), 0.0) /
                               static_cast<double>(6 * bends.size()));
    // A curve that only rises or only falls bends because it converges. Its noise is below its last
    // move.
    auto const by_value = [](auto const& a, auto const& b) { return a.value < b.value; };
    if (std::is_sorted(tail.begin(), tail.end(), by_value) ||
        std::is_sorted(tail.rbegin(), tail.rend(), by_value)) {
        scatter = std::min(scatter, std::abs(tail[used - 1].value - tail[used - 2].value) /
                                        std::numbers::sqrt2);
    }
    if (std::isfinite(scatter)) {
        metric.scatter = scatter;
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
    if (!std::ranges::is_sorted(points, {}, &metric_point::step)) { // Sorting takes a buffer.
        std::ranges::stable_sort(points, {}, &metric_point::step);
    }
    auto const final_point = points.back();
    recorded_metric metric{
        .last = finite(final_point.value),
        .average = reduce_points(points.begin(), points.end(), aggregation::average),
        .median = reduce_points(points.begin(), points.end(), aggregation::median),
        .last_step = final_point.step};
    metric.non_finite_points = static_cast<std::int64_t>(
        std::erase_if(points, [](auto const& point) { return !std::isfinite(point.value); }));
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

} // namespace runlens::detail
