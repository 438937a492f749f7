#pragma once

/// @file
/// These options say how a run's folder becomes a record.

#include <runlens/job/summary_options.hpp>

namespace runlens {

/// The options of any other reading of traces, and one more. `job.read.strict` and
/// `job.read.limits` hold for every part of the run. Ranks and steps may be chosen; a window or an
/// annotation is an error, since a record is made of whole steps.
struct record_options : summary_options {
    /// Whether to replay the job for advice, and measure its utilisation. The replay is left
    /// out if it would take over half of the free memory.
    bool advises = true;
};

} // namespace runlens
