#pragma once

/// @file
/// Collected metrics for people and for spreadsheets.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/table.hpp>
#include <runlens/format/text_table.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/report/text/detail/text_parts.hpp>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline std::string sources_text(metric_run const& run) {
    if (run.sources.empty()) {
        return {};
    }
    auto const first = printable(run.sources.front().location);
    auto const more = std::ssize(run.sources) - 1;
    return more == 0 ? first : first + " and " + counted(more, "more file");
}

/// A count keeps all of its digits.
inline std::string metric_text(double value) {
    constexpr double greatest_count = 1e15;
    bool const is_count = std::abs(value) < greatest_count && value == std::trunc(value);
    return is_count ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value);
}

} // namespace detail

/// Columns `run`, `kind` (`metric` or `dimension`), `name` and `value`.
inline table metrics_table(metrics_result const& result) {
    table rows{{"run", "kind", "name", "value"}};
    for (std::size_t run = 0; run < result.runs.size(); ++run) {
        for (auto const& [name, value] : result.runs[run].metrics) {
            rows.rows.push_back({run, "metric", name, value});
        }
        for (auto const& [name, value] : result.runs[run].dimensions) {
            rows.rows.push_back({run, "dimension", name, value});
        }
    }
    return rows;
}

/// Calls `visit(table)` with the rows of `series_table`, at most `most_rows` at a time and at least
/// once.
template <class Visit>
void for_each_series_table(metrics_result const& result, std::size_t most_rows, Visit visit) {
    table const empty{{"run", "name", "step", "value", "wall_time"}};
    auto rows = empty;
    for (std::size_t run = 0; run < result.runs.size(); ++run) {
        for (auto const& [name, points] : result.runs[run].series) {
            for (auto const& point : points) {
                if (rows.rows.size() == most_rows) {
                    visit(std::exchange(rows, empty));
                }
                rows.rows.push_back(
                    {run, name, point.step, point.value, to_value(point.wall_time)});
            }
        }
    }
    visit(std::move(rows));
}

/// A row for each point: `run`, `name`, `step`, `value` and `wall_time`.
inline table series_table(metrics_result const& result) {
    table whole;
    for_each_series_table(result, SIZE_MAX, [&](table rows) { whole = std::move(rows); });
    return whole;
}

/// Each run's metrics to six digits, and the first of its dimensions.
inline std::string to_text(metrics_result const& result) {
    constexpr std::size_t most_dimensions = 20;
    std::string out;
    for (auto const& run : result.runs) {
        out += out.empty() ? "" : "\n";
        out += fmt::format("{}: {} ({})\n", detail::sources_text(run),
                           detail::counted(std::ssize(run.metrics), "metric"),
                           enum_name(result.aggregate).value_or(""));
        std::vector<detail::text_row> lines;
        for (auto const& [name, value] : run.metrics) {
            lines.push_back({"", printable(name), detail::metric_text(value)});
        }
        for (auto const& [name, value] : run.dimensions) {
            if (lines.size() == run.metrics.size() + most_dimensions) {
                lines.push_back({"", fmt::format("({} more dimensions)",
                                                 run.dimensions.size() - most_dimensions)});
                break;
            }
            lines.push_back({"", printable(name), '"' + detail::fit(value, 60) + '"'});
        }
        out += detail::align_columns(lines, "<<<");
    }
    return out;
}

} // namespace runlens
