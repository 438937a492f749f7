#pragma once

// The launches and the device events that lack each other.

#include <runlens/trace/trace.hpp>

#include <boost/unordered/unordered_flat_set.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace runlens::detail {

/// The launches whose device events the trace lacks.
inline std::vector<event_row> unserved_launches(trace const& source) {
    auto const& events = source.events;
    auto const& [rows, ids] = source.correlations;
    boost::unordered_flat_set<std::int64_t> served(source.device_events.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (is_device_work(events.kind[rows[i]])) {
            served.insert(ids[i]);
        }
    }
    std::vector<event_row> unserved;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (has_role(source, rows[i], event_role::launch) && !served.contains(ids[i])) {
            unserved.push_back(rows[i]);
        }
    }
    return unserved;
}

/// By row, whether it is the launch of some device event.
inline std::vector<bool> launches_with_work(trace const& source) {
    std::vector<bool> launches(event_count(source));
    for (auto const& work : source.device_events) {
        if (work.launch != no_event) {
            launches[work.launch] = true;
        }
    }
    return launches;
}

inline std::int64_t count_without_launch(trace const& source) {
    return std::count_if(source.device_events.begin(), source.device_events.end(),
                         [](auto const& work) { return work.launch == no_event; });
}

} // namespace runlens::detail
