#pragma once

/// @file
/// A summary leads with its findings.

#include <runlens/analysis/sink_kind.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/trace/time.hpp>

#include <string>

namespace runlens {

/// One of the greatest losses of time in a job.
struct finding {
    sink_kind kind = sink_kind::data_loader; ///< What the time was lost to.
    nanoseconds time_ns = 0;                 ///< Summed over all devices of all ranks.
    double share = 0; ///< Of the job's whole steps, or else of the devices' spans.
    trace_view view = trace_view::idle; ///< This view has the details.
    std::string text{};                 ///< One sentence.
    /// The host range or call with the most of the time; empty if none is to blame.
    std::string subject{};
};

} // namespace runlens
