#pragma once

/// @file
/// Marks add ranges of your own to an exported trace.

#include <runlens/trace/time_interval.hpp>

#include <cstdint>
#include <string>

namespace runlens {

/// A range that an export adds to a trace, on a track of its own.
struct trace_mark {
    std::string track{}; ///< The marks of one track must not overlap.
    /// `export_aligned` shifts the mark by this rank's clock, and drops it if the rank is absent.
    std::int64_t rank = 0;
    std::string name{}; ///< A trace viewer shows it on the range.
    interval span{};    ///< On that rank's own clock.
};

} // namespace runlens
