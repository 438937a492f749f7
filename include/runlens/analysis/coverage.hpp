#pragma once

/// @file
/// What a trace does not hold. Profilers start and stop in mid-flight, and some lose records.

#include <runlens/trace/trace.hpp>

#include <cstdint>

namespace runlens {

/// The numbers of launches and device events whose other half the trace lacks.
struct launch_coverage {
    /// The idle time before these events cannot be put down to the host.
    std::int64_t device_events_without_launch = 0;
    /// The device time of these launches is missing, and shows as idle.
    std::int64_t launches_without_device_events = 0;
};

/// Covers the whole trace, since it takes no scope.
launch_coverage measure_coverage(trace const& source);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/coverage.ipp>
#endif
