#pragma once

// A run that is resumed may begin a new file, such as `log_2.csv`. This makes one log of them.

#include <runlens/core/diagnostic.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/metrics/detail/run_collector.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The files of one log have the same key: their paths differ only in digits that are no rank.
using log_key = std::pair<std::string, std::optional<std::int64_t>>;

inline log_key log_key_of(std::filesystem::path const& path) {
    return {without_digits(path), rank_in_name(path.string())};
}

/// Whether `later` goes on from the first of `files`, judged by the longest series that both have.
/// A file that begins where the first did is of another run.
inline bool resumes(std::vector<metric_run> const& files, metric_run const& later) {
    std::size_t longest = 0;
    bool goes_on = false;
    for (auto const& [name, points] : later.series) {
        auto const earlier = files.front().series.find(name);
        if (earlier != files.front().series.end() && !earlier->second.empty() &&
            points.size() > longest) {
            longest = points.size();
            goes_on = points.front().step > earlier->second.front().step;
        }
    }
    return goes_on;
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

/// `files` were read with their series, and with no warm-up.
inline metric_run join_files(std::vector<metric_run> files, metrics_options const& options,
                             tag_filter const& filter, std::vector<diagnostic>& diagnostics) {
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

/// Joining files works their figures out anew, so what is said of a figure is taken from one side.
inline void add_all_but_figures(std::vector<diagnostic>& diagnostics,
                                std::vector<diagnostic> const& found) {
    std::ranges::copy_if(found, std::back_inserter(diagnostics), [](diagnostic const& one) {
        return one.code != "metric_left_out" && one.code != "non_finite_points";
    });
}

} // namespace runlens::detail
