#pragma once

/// @file
/// Where the host's own time went. It is all that a trace without device events can tell. Times are
/// summed over threads, and a range counts whole if it starts in scope.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A row holds the host ranges of one name, less Python frames.
struct host_range_time {
    nanoseconds own_ns = 0;        ///< Less the ranges inside it. These add up to all traced time.
    std::optional<double> share{}; ///< Of all own time.
    nanoseconds inclusive_ns = 0;  ///< A range inside another of its name counts once.
    std::int64_t calls = 0;        ///< The number of ranges with the name, nested or not.
    std::string name{};            ///< `(none)` for the part of the steps that lies in no range.
};

/// Annotations, operators and runtime calls by name, greatest own time first.
std::vector<host_range_time> host_time_by_range(trace_context const& context);

/// Each moment goes to the innermost range that tells its phase. Greatest first.
std::vector<host_phase_time> host_time_by_phase(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/host_time.ipp>
#endif
