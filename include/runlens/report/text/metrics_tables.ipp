#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/report/text/metrics_tables.hpp>

#include <cmath>
#include <cstddef>
#include <iterator>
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

RUNLENS_INLINE table metrics_table(metrics_result const& result) {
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

RUNLENS_INLINE table series_table(metrics_result const& result) {
    table whole;
    for_each_series_table(result, SIZE_MAX, [&](table rows) { whole = std::move(rows); });
    return whole;
}

RUNLENS_INLINE std::string to_text(metrics_result const& result) {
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
