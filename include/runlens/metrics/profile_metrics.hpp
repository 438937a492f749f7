#pragma once

/// @file
/// Reduces an XPlane profile to a few metrics.

#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace runlens {

/// Over the devices that have events. Shares are from 0 to 1.
struct profile_metrics {
    /// The model of the first device that the profile lists.
    std::optional<std::string> device_type{};
    std::int64_t device_count = 0; ///< A device that is listed but has no events does not count.
    /// From the devices' `Steps` lines, else the host's step annotations.
    std::optional<double> average_step_ms{};
    /// The sum of the devices' busy times over the sum of their spans.
    std::optional<double> busy_share{};
    /// The operations' own estimates of their work, over what the devices could do while busy.
    std::optional<double> flop_utilization{};
    /// As `flop_utilization`, for bytes against the memory's peak bandwidth.
    std::optional<double> bandwidth_utilization{};
};

/// The headline figures of an XPlane profile.
profile_metrics measure_profile(trace const& source);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/metrics/profile_metrics.ipp>
#endif
