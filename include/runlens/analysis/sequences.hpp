#pragma once

/// @file
/// Runs of kernels that an operator launches again and again: candidates for fusing.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace runlens {

/// A row holds the calls of one operator that launched the same kernels in the same order.
struct kernel_sequence {
    std::int64_t count = 0;             ///< The sequence ran this many times.
    nanoseconds device_ns = 0;          ///< The sum of the kernels' durations, over all those runs.
    nanoseconds host_ns = 0;            ///< The sum of the operator's own durations on the host.
    std::string name{};                 ///< Of the operator.
    std::vector<std::string> kernels{}; ///< In order of device, and then of start.
};

/// Whole sequences of two or more device events under `analysis_options::sequence_operator`, at any
/// depth; an event counts for the innermost match. Most frequent first.
std::vector<kernel_sequence> frequent_sequences(trace_context const& context,
                                                call_tree const& tree);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/sequences.ipp>
#endif
