#pragma once

// The steps of a trace that marks none, from the host's ranges that repeat.

#include <runlens/analysis/detail/step_range.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The ranges of one name on one thread, by start.
using range_series = std::map<std::pair<std::string_view, std::uint32_t>, std::vector<step_range>>;

/// Of the series that repeat, the one that takes the most time. It is empty if none does.
inline std::vector<step_range> longest_of(range_series const& all) {
    std::vector<step_range> longest;
    nanoseconds most = -1;
    for (auto const& [key, series] : all) {
        nanoseconds time = 0;
        for (auto const& range : series) {
            time = saturating_add(time, length(range.span));
        }
        if (series.size() > 1 && time > most) {
            most = time;
            longest = series;
        }
    }
    return longest;
}

/// A model's parts are numbered too, and rise through a single pass.
inline bool names_a_part_of_a_step(std::string_view name) {
    return name.ends_with('.') ||
           contains_any_of(to_lower(name),
                           {"layer", "block", "expert", "stage", "bucket", "micro", "chunk",
                            "module", "stream", "rank", "graph", "region"});
}

inline std::ptrdiff_t launches_before(std::vector<nanoseconds> const& launch_times,
                                      nanoseconds time) {
    return std::ranges::lower_bound(launch_times, time) - launch_times.begin();
}

/// Whether the ranges hold most of the launches, and most begin with the same kernel.
inline bool hold_like_work(trace const& source, std::vector<step_range> const& series,
                           std::vector<device_event> const& launched,
                           std::vector<nanoseconds> const& launch_times) {
    std::ptrdiff_t held = 0;
    std::size_t most_alike = 0;
    std::map<symbol, std::size_t> by_first_kernel;
    for (auto const& range : series) {
        auto const first = launches_before(launch_times, range.span.start);
        if (auto const count = launches_before(launch_times, range.span.end) - first; count > 0) {
            held += count;
            auto const row = launched[static_cast<std::size_t>(first)].row;
            most_alike = std::max(most_alike, ++by_first_kernel[source.events.name[row]]);
        }
    }
    return launched.empty() || (2 * held >= std::ssize(launched) && 2 * most_alike > series.size());
}

/// `annotations` are by start, and `launch_times` follow `launched`.
inline std::vector<step_range> numbered_ranges(trace const& source,
                                               std::vector<event_row> const& annotations,
                                               std::vector<device_event> const& launched,
                                               std::vector<nanoseconds> const& launch_times) {
    range_series all;
    for (auto const row : annotations) {
        auto const name = name_at(source, row);
        auto const stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
        if (auto const number = parse_integer(name.substr(stem.size()))) {
            auto const track = source.events.track[row];
            all[{stem, track}].push_back({*number, interval_at(source, row), track, row});
        }
    }
    std::erase_if(all, [&](auto const& entry) {
        auto const& [key, series] = entry;
        auto const breaks_order = [](step_range const& one, step_range const& next) {
            return next.number <= one.number || next.span.start < one.span.end;
        };
        return names_a_part_of_a_step(key.first) ||
               !hold_like_work(source, series, launched, launch_times) ||
               std::ranges::adjacent_find(series, breaks_order) != series.end();
    });
    return longest_of(all);
}

/// The steps between each of `ends` and the next, on one thread. What comes before the first end is
/// a step too, if it has about as many launches as the one after it.
inline std::vector<step_range> stretches_ending_at(trace const& source, std::uint32_t track,
                                                   std::vector<nanoseconds> ends,
                                                   std::vector<nanoseconds> const& launch_times) {
    constexpr std::ptrdiff_t parts = 10; // Two values may differ by one part in this many.
    auto const first = launches_before(launch_times, ends.at(0));
    auto const second = launches_before(launch_times, ends.at(1)) - first;
    if (first > 0 && std::abs(first - second) <= second / parts) {
        auto start = launch_times.front();
        for (event_row row = 0; row < event_count(source); ++row) {
            if (auto const span = interval_at(source, row);
                source.events.track[row] == track && is_host_range(source.events.kind[row]) &&
                span.end <= ends.front() && span.end > launch_times.front()) {
                start = std::min(start, span.start);
            }
        }
        ends.insert(ends.begin(), start);
    }
    std::vector<step_range> steps;
    for (std::size_t i = 1; i < ends.size(); ++i) {
        steps.push_back({std::ssize(steps), {ends[i - 1], ends[i]}, track});
    }
    return steps;
}

/// `optimizers` are by start. An optimizer has ranges of several names, such as `step` and
/// `zero_grad`, and only those of one end the steps.
inline std::vector<step_range> optimizer_stretches(trace const& source,
                                                   std::vector<event_row> const& optimizers,
                                                   std::vector<nanoseconds> const& launch_times) {
    range_series all;
    for (auto const row : optimizers) {
        auto const track = source.events.track[row];
        auto& series = all[{name_at(source, row), track}];
        if (auto const span = interval_at(source, row);
            series.empty() || span.end > series.back().span.end) {
            series.push_back({0, span, track, row});
        }
    }
    auto const series = longest_of(all);
    std::vector<nanoseconds> ends;
    for (auto const& range : series) {
        ends.push_back(range.span.end);
    }
    return series.empty() ? series
                          : stretches_ending_at(source, series.front().track, ends, launch_times);
}

} // namespace runlens::detail
