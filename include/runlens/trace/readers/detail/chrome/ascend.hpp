#pragma once

// Ascend's events have no category. The name of their process says what they are, and it may come
// last in the file, so they are sorted out once everything has been read.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <string_view>
#include <vector>

namespace runlens::detail {

enum class ascend_process { none, hardware, collectives, runtime };

inline ascend_process ascend_process_named(std::string_view name) {
    if (name.ends_with("Ascend Hardware")) {
        return ascend_process::hardware;
    }
    if (is_any_of(name, {"HCCL", "Communication"})) {
        return ascend_process::collectives;
    }
    return name == "CANN" ? ascend_process::runtime : ascend_process::none;
}

/// Whether flows of this category may be all that ties a task to its launch.
inline bool may_tie_launch(std::string_view category) {
    return category == "HostToDevice" || category == "async_npu";
}

inline bool is_ascend(trace const& source) {
    return std::any_of(source.tracks.begin(), source.tracks.end(), [&](track const& lane) {
        return ascend_process_named(source.symbols[lane.process_name]) == ascend_process::hardware;
    });
}

/// Plain `SDMA`, `Write Value` and `Notify Wait` tasks are parts of a collective, which is counted
/// once, from the collectives' process.
inline event_kind kind_of_ascend_task(std::string_view type, std::string_view name) {
    if (type.ends_with("DMA_SQE") || type == "MEMCPY_ASYNC") {
        return event_kind::copy;
    }
    if (type == "Other") { // What older files call a DSA task, and some that are not work.
        if (name == "MEMCPY_ASYNC") {
            return event_kind::copy;
        }
        bool const waits = starts_with_any_of(to_lower(name), {"event_", "notify", "profiling_"});
        return waits ? event_kind::device_sync : event_kind::kernel;
    }
    bool const computes =
        contains_any_of(type, {"AI_CORE", "AI_VECTOR", "AI_CPU", "AIC", "AIV", "MIX", "DSA"});
    return computes ? event_kind::kernel : event_kind::device_sync;
}

inline event_kind kind_of_ascend_event(trace const& source, event_row row, ascend_process process) {
    auto const name = name_at(source, row);
    switch (process) {
    case ascend_process::hardware:
        return kind_of_ascend_task(text_argument(source, row, "Task Type").value_or(""), name);
    case ascend_process::collectives:
        return name.starts_with("hcom_") ? event_kind::kernel : event_kind::other;
    case ascend_process::runtime:
        return event_kind::runtime_call;
    default:
        return event_kind::other;
    }
}

/// Gives Ascend's events their kinds, and adds the device events among them.
inline void classify_ascend_events(trace& source) {
    std::vector<ascend_process> processes;
    std::int64_t device = 0; // One file is one device, whatever its pids.
    for (auto const& lane : source.tracks) {
        processes.push_back(ascend_process_named(source.symbols[lane.process_name]));
        if (processes.back() == ascend_process::hardware) {
            device = trailing_integer(source.symbols[lane.process_label]).value_or(0); // `NPU 3`
        }
    }
    auto& events = source.events;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (events.kind[row] != event_kind::other) {
            continue;
        }
        auto const process = processes[events.track[row]];
        events.kind[row] = kind_of_ascend_event(source, row, process);
        if (is_device_work(events.kind[row])) {
            // The collectives' tids start again at 0, so they take the negative streams.
            auto const tid =
                trailing_integer(source.symbols[source.tracks[events.track[row]].tid]).value_or(0);
            auto const stream = process == ascend_process::collectives ? -1 - tid : tid;
            source.device_events.push_back({.row = row, .device = device, .stream = stream});
        }
    }
}

} // namespace runlens::detail
