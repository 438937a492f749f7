#pragma once

/// @file
/// Steps and spans are divided into these four parts.

#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace runlens {

/// A stretch of a device's time, divided so that the parts add up to it.
struct time_parts {
    nanoseconds compute_ns = 0;               ///< At least one computation kernel was running.
    nanoseconds exposed_communication_ns = 0; ///< Communication was running, and no computation.
    nanoseconds exposed_memory_ns = 0;        ///< Only copies or sets were running.
    nanoseconds idle_ns = 0;                  ///< Nothing was running.

    /// Two breakdowns are equal if all four parts are.
    friend bool operator==(time_parts const&, time_parts const&) = default;
};

} // namespace runlens
