#pragma once

/// @file
/// Collected metrics for people and for spreadsheets.

#include <runlens/format/table.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <cstddef>
#include <string>
#include <utility>

namespace runlens {

/// Columns `run`, `kind` (`metric` or `dimension`), `name` and `value`.
table metrics_table(metrics_result const& result);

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
table series_table(metrics_result const& result);

/// Each run's metrics to six digits, and the first of its dimensions.
std::string to_text(metrics_result const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/text/metrics_tables.ipp>
#endif
