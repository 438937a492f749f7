#pragma once

// The steps of a trace whose ranges say nothing, from the period with which its launches repeat.

#include <runlens/analysis/detail/repeating_ranges.hpp>
#include <runlens/analysis/detail/step_range.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The first device event of each launch, by the start of the launch.
inline std::vector<device_event> launched_in_order(trace const& source) {
    std::vector<device_event> launched;
    std::ranges::copy_if(source.device_events, std::back_inserter(launched),
                         [](device_event const& work) { return work.launch != no_event; });
    std::ranges::stable_sort(launched, {}, [&](device_event const& work) {
        return std::tuple{source.events.start[work.launch], work.launch};
    });
    auto const share_a_launch = [](auto const& a, auto const& b) { return a.launch == b.launch; };
    launched.erase(std::unique(launched.begin(), launched.end(), share_a_launch), launched.end());
    return launched;
}

struct periodic_end {
    std::size_t period = 0;
    std::size_t size = 0; ///< So many of the last names repeat with it.
};

/// The longest end of `names` that is three periods or more. What comes before it must be nothing,
/// or could be a warm-up step: less than a period there is the start of a model whose layers
/// repeat.
inline std::optional<periodic_end> find_periodic_end(std::vector<symbol> names) {
    constexpr std::size_t fewest_periods = 3;
    std::ranges::reverse(names);
    // Knuth, Morris and Pratt's table: the longest proper start of each prefix that also ends it.
    std::vector<std::size_t> border(names.size());
    std::optional<periodic_end> found;
    for (std::size_t i = 1; i < names.size(); ++i) {
        auto matched = border[i - 1];
        while (matched > 0 && names[i] != names[matched]) {
            matched = border[matched - 1];
        }
        border[i] = matched + (names[i] == names[matched] ? 1 : 0);
        if (auto const period = i + 1 - border[i]; i + 1 >= fewest_periods * period) {
            found = {period, i + 1};
        }
    }
    auto const before = found ? names.size() - found->size : 0;
    bool const is_most = found && before < found->size;
    return is_most && (before == 0 || before >= found->period) ? found : std::nullopt;
}

/// Where in the period a step's last launch lies: before the host's longest pause, which is where
/// it waits for the device or for data.
inline std::size_t last_place_in(std::size_t period, std::span<nanoseconds const> launch_times) {
    std::vector<double> shortest_pause(period, static_cast<double>(greatest_time));
    for (std::size_t i = 0; i + 1 < launch_times.size(); ++i) {
        auto& pause = shortest_pause[i % period];
        pause = std::min(pause, static_cast<double>(launch_times[i + 1] - launch_times[i]));
    }
    // Where no pause stands out, the trace is taken to end with a step.
    constexpr double standing_out = 2;
    auto const at_end = (launch_times.size() - 1) % period;
    shortest_pause[at_end] *= standing_out;
    auto const longest = std::ranges::max_element(shortest_pause);
    return *longest > shortest_pause[at_end]
               ? static_cast<std::size_t>(longest - shortest_pause.begin())
               : at_end;
}

/// A few kernels may repeat by chance, but then at no steady pace.
inline bool are_alike_in_time(std::vector<step_range> const& steps) {
    std::vector<double> times;
    for (auto const& step : steps) {
        times.push_back(static_cast<double>(length(step.span)));
    }
    auto const middle = median(times);
    return 2 * std::ranges::count_if(
                   times, [&](double time) { return time >= middle / 2 && time <= 2 * middle; }) >
           std::ssize(times);
}

/// `launch_times` follow `launched`. One kernel that is launched again and again has no steps,
/// unless it is a graph.
inline std::vector<step_range> launch_periods(trace const& source,
                                              std::vector<device_event> const& launched,
                                              std::vector<nanoseconds> const& launch_times) {
    std::vector<symbol> names;
    for (auto const& work : launched) {
        names.push_back(source.events.name[work.row]);
    }
    auto const end = find_periodic_end(std::move(names));
    if (!end ||
        (end->period == 1 && !has_role(source, launched.back().launch, event_role::graph_launch))) {
        return {};
    }
    auto const first = launched.size() - end->size;
    std::vector<nanoseconds> ends;
    for (auto i = first + last_place_in(end->period, std::span{launch_times}.subspan(first));
         i < launched.size(); i += end->period) {
        auto const next = i + 1 < launched.size() ? launch_times[i + 1] : greatest_time;
        ends.push_back(std::min(interval_at(source, launched[i].launch).end, next));
    }
    auto steps = stretches_ending_at(source, source.events.track[launched[first].launch], ends,
                                     launch_times);
    return are_alike_in_time(steps) ? steps : std::vector<step_range>{};
}

} // namespace runlens::detail
