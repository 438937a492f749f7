#pragma once

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/metrics/detail/resumed_logs.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE bool resumes(std::vector<metric_run> const& files, metric_run const& later) {
    std::size_t longest = 0;
    bool goes_on = false;
    for (auto const& [name, points] : later.series) {
        auto const earlier = files.front().series.find(name);
        if (earlier != files.front().series.end() && !earlier->second.empty() &&
            points.size() > longest) {
            longest = points.size();
            auto const step_at = [](auto const& series, std::size_t index) {
                return static_cast<double>(series[std::min(index, series.size() - 1)].step);
            };
            auto const lead = step_at(points, 0) - step_at(earlier->second, 0);
            auto const stride = step_at(points, 1) - step_at(points, 0);
            goes_on = points.front().step > 1 && lead > 0 && lead >= stride;
        }
    }
    return goes_on;
}

RUNLENS_INLINE metrics_options with_every_point(metrics_options options) {
    options.keep_series = true;
    options.warmup_steps.reset();
    return options;
}

/// The series' points are interleaved by step, as a restart in one series cuts the others too.
inline void add_file(run_collector& log, metric_run const& file) {
    std::vector<std::pair<metric_point, symbol>> points;
    for (auto const& [name, series] : file.series) {
        auto const id = log.id_of(name);
        for (auto const& point : series) {
            points.emplace_back(point, id);
        }
    }
    std::ranges::stable_sort(points, {}, [](auto const& entry) { return entry.first.step; });
    log.begin_file();
    for (auto const& [point, id] : points) {
        log.add_point(log.tag(id), point);
    }
}

RUNLENS_INLINE metric_run join_files(std::vector<metric_run> files, metrics_options const& options,
                                     tag_filter const& filter,
                                     std::vector<diagnostic>& diagnostics) {
    run_collector log{options, filter};
    std::vector<metric_source> sources;
    for (auto const& file : files) {
        add_file(log, file);
        sources.insert(sources.end(), file.sources.begin(), file.sources.end());
    }
    auto joined = log.finish(std::move(sources), diagnostics);
    std::ranges::reverse(files); // Where files differ, the latest stands.
    for (auto& file : files) {
        std::erase_if(file.metrics,
                      [&](auto const& metric) { return file.series.contains(metric.first); });
        joined.metrics.merge(file.metrics);
        joined.dimensions.merge(file.dimensions);
        joined.left_out.merge(file.left_out);
        joined.began_again = std::max(joined.began_again, file.began_again);
    }
    return joined;
}

RUNLENS_INLINE void add_all_but_figures(std::vector<diagnostic>& diagnostics,
                                        std::vector<diagnostic> const& found) {
    std::ranges::copy_if(found, std::back_inserter(diagnostics), [](diagnostic const& one) {
        return one.code != diagnostic_code::metric_left_out &&
               one.code != diagnostic_code::non_finite_points;
    });
}

} // namespace runlens::detail
