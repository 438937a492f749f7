#pragma once

/// @file
/// The host's and the device's time by the user's own functions. It needs a trace that was recorded
/// `with_stack`.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace runlens {

/// What was done while one function was the innermost of the user's own. The backward pass counts
/// where its forward operators were called.
struct line_time {
    nanoseconds host_ns = 0;        ///< With the libraries that it called, and its waits.
    nanoseconds device_ns = 0;      ///< Of the events that were launched from it.
    std::int64_t device_events = 0; ///< How many those are.
    std::string file{};             ///< As the profiler wrote it.
    std::int64_t line = 0;          ///< PyTorch gives the line on which the function starts.
};

/// Greatest sum of the two times first.
std::vector<line_time> time_by_line(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/source_lines.ipp>
#endif
