#pragma once

/// @file
/// The host's and the device's time by the user's own functions. It needs a trace that was recorded
/// `with_stack`.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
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
    /// The function's first. Unknown if the function was running when the profiler started.
    std::optional<std::int64_t> line{};
    std::string function{}; ///< Its name; `<module>` for a script's top level.
};

/// Greatest sum of the two times first.
std::vector<line_time> time_by_line(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/source_lines.ipp>
#endif
