#pragma once

// What a trace does not hold. Profilers start and stop in mid-flight, and some lose records.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens {

struct launch_coverage {
    /// Their idle time cannot be put down to the host.
    std::int64_t device_events_without_launch = 0;
    /// Their device time is missing, and shows as idle.
    std::int64_t launches_without_device_events = 0;
};

namespace detail {

/// Only a name can tell that a call with no device event was meant to start one.
inline bool names_a_launch(std::string_view call) {
    return contains_any_of(
        call, {"LaunchKernel", "KernelLaunch", "GraphLaunch", "LaunchCooperativeKernel"});
}

} // namespace detail

inline launch_coverage measure_coverage(trace const& source) {
    launch_coverage result;
    boost::unordered_flat_set<std::int64_t> served(source.device_events.size());
    for (auto const& work : source.device_events) {
        result.device_events_without_launch += work.launch == no_event ? 1 : 0;
        served.insert(source.events.correlation[work.row]);
    }

    std::vector<std::optional<bool>> is_launch(source.symbols.size());
    auto const& events = source.events;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (events.kind[row] != event_kind::runtime_call) {
            continue;
        }
        auto& launches = is_launch[events.name[row]];
        if (!launches) {
            launches = detail::names_a_launch(name_at(source, row));
        }
        if (*launches && !served.contains(events.correlation[row])) {
            ++result.launches_without_device_events;
        }
    }
    return result;
}

} // namespace runlens
