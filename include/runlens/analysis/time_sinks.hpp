#pragma once

/// @file
/// The time in which a device did not compute, divided by what one would do about it. Findings are
/// made from these. No nanosecond is in two of them.

#include <runlens/analysis/sink_kind.hpp>
#include <runlens/analysis/trace_context.hpp>

#include <vector>

namespace runlens {

/// Summed over devices, greatest first. With compute they add up to the time of the whole
/// steps, or to the spans if there are none.
std::vector<time_sink> find_time_sinks(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/time_sinks.ipp>
#endif
