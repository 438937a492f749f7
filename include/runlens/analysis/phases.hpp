#pragma once

/// @file
/// Device time by the phase of training that launched it.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <vector>

namespace runlens {

/// A row holds the device events of one phase, over all devices.
struct phase_time {
    training_phase phase = training_phase::unknown; ///< Unknown where the trace cannot tell.
    std::int64_t device_events = 0;                 ///< The number of kernels, copies and sets.
    nanoseconds total_ns = 0;                       ///< Events that overlap each count in full.
};

/// Times are sums of durations. Greatest first.
std::vector<phase_time> device_time_by_phase(trace_context const& context, call_tree const& tree);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/phases.ipp>
#endif
