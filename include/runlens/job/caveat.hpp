#pragma once

/// @file
/// A caveat says what a job's traces cannot tell.

#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace runlens {

/// What is amiss with the traces.
enum class caveat_kind {
    profiler_overhead, ///< The profiler probably caused much of the waiting for launches.
    edge_gap,          ///< One long gap parts a few stray events from the rest.
    cut_file,          ///< A file ends early.
    lost_launches,     ///< Some device events have no launch.
    lost_device_events ///< Some launches have no device event.
};

/// A flaw of the traces, with its evidence.
struct caveat {
    caveat_kind kind = caveat_kind::cut_file; ///< The kind decides which other fields are set.
    std::string subject{};                    ///< For an edge gap, the window that leaves it out.
    nanoseconds time_ns = 0;                  ///< The length of an edge gap.
    std::int64_t count = 0;                   ///< The records that were lost.
    /// Whether the lost records change no answer: they are under 1% of the device events, and no
    /// finding is of idle time, which they could have caused.
    bool is_minor = false;
};

/// `trace_summary::caveats` holds the sentences of these, in the same order.
std::vector<caveat> caveats_of(trace_summary const& summary);

/// One or two sentences, which say what the flaw does to the figures.
std::string to_string(caveat const& flaw);

namespace detail {

/// The sentences of `caveats_of`, as results keep them.
std::vector<std::string> find_caveats(trace_summary const& summary, bool only_minor = false);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/caveat.ipp>
#endif
