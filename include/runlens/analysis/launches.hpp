#pragma once

/// @file
/// What launching costs, and whether the host keeps ahead of the device.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// Totals over the calls of one name. A graph launch is one call with many device events.
struct launch_statistics {
    std::int64_t calls = 0; ///< Only calls with a device event in scope count.
    std::int64_t device_events =
        0;                     ///< The number of kernels, copies and sets that the calls started.
    nanoseconds call_ns = 0;   ///< The host spent this long inside the calls.
    nanoseconds device_ns = 0; ///< The summed durations of the calls' device events.
    /// From the call's end to its first event's start; it includes queueing.
    double mean_delay_ns = 0;
    std::int64_t shorter_than_call = 0; ///< Calls that took longer than their events did.
    std::string name{};                 ///< The call's name, such as `cudaLaunchKernel`.
};

/// Whether the host or the device sets the pace. A full queue is checked first.
enum class queue_verdict {
    host_is_slow, ///< The device spends a tenth of its time, or more, in host wait.
    /// The queue is full for a quarter of the time, or more. Slow launch calls are then the
    /// device's doing.
    queue_is_full,
    host_keeps_up, ///< Neither of the others holds.
};

/// Launches that have been called and have not yet started, weighted by time.
struct queue_statistics {
    std::int64_t device = 0;    ///< All the streams of a device count as one queue.
    std::int64_t max_depth = 0; ///< At most this many launches were waiting at once.
    /// The mean depth over time; unknown, as both shares are, if the launches span no time.
    std::optional<double> mean_depth{};
    std::optional<double> empty_share{}; ///< No launch was waiting for this share of the time.
    /// For this share, at least `analysis_options::full_queue_depth` were.
    std::optional<double> full_share{};
    /// What `full_share` and the device's host wait show.
    queue_verdict verdict = queue_verdict::host_keeps_up;
};

/// A moment at which a launch joined or left a device's queue.
struct queue_sample {
    nanoseconds time = 0;   ///< On the trace's own clock.
    std::int64_t depth = 0; ///< From then until the next sample.
};

namespace detail {

/// The running sum of `changes`, with one sample for each time.
std::vector<queue_sample> running_sum(std::vector<queue_sample> changes);

} // namespace detail

/// Most calls first.
std::vector<launch_statistics> launch_table(trace_context const& context);

/// The depth of each device's queue over time.
std::map<std::int64_t, std::vector<queue_sample>> queue_depths(trace_context const& context);

/// For each device that has launch records, from its first launch to the start of its last event.
std::vector<queue_statistics> queue_table(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/launches.ipp>
#endif
