#pragma once

#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/discover/detail/file_failure.hpp>
#include <runlens/discover/detail/list_runs.hpp>
#include <runlens/run/compare/detail/trend_figures.hpp>
#include <runlens/run/follow_runs.hpp>
#include <runlens/run/record_run.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE run_trend follow_runs(std::vector<std::filesystem::path> const& paths,
                                     trend_options const& options) {
    auto const runs = detail::list_runs(paths);
    run_trend trend{.runs = detail::names_of_runs(runs)};
    auto reading = options.reading;
    auto const workers = reading.job.threads > 0 ? reading.job.threads : usable_resources().cores;
    reading.advises = false;
    reading.job.threads = std::max<std::size_t>(workers / std::max<std::size_t>(runs.size(), 1), 1);
    reading.job.read.strict = false;
    std::vector<detail::run_point> points(runs.size());
    std::vector<std::optional<std::string>> failures(runs.size());
    detail::parallel_for(runs.size(), workers, [&](std::size_t i) {
        try {
            points[i] = detail::point_of(record_run(runs[i], reading), options.aggregate);
        } catch (error const& failure) {
            failures[i] = detail::failure_of(failure).message;
        }
    });
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (auto const& failure = failures[i]) {
            trend.unread_runs.push_back(trend.runs[i]);
            trend.diagnostics.push_back({diagnostic_code::run_unread, *failure});
        } else if (auto const& flaw = points[i].flaw) {
            trend.diagnostics.push_back(
                {diagnostic_code::run_flawed, located({runs[i].string()}, *flaw)});
        }
    }
    if (trend.unread_runs.size() == runs.size()) {
        throw error{error_code::wrong_format,
                    runs.empty()
                        ? "no runs found; give their folders or records, or one folder of those"
                        : "no run can be read (" + trend.diagnostics.front().message + ")",
                    {paths.size() == 1 ? paths.front().string() : ""}};
    }
    if (options.reading.job.read.strict) {
        throw_if_any(trend.diagnostics);
    }
    detail::add_figures_and_gates(trend, points, options.gates);
    return trend;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
