#pragma once

/// @file
/// These options say how a run's folder becomes a record.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/job/job_options.hpp>

namespace runlens {

/// `record_run` and `explore_run` take these.
struct record_options {
    /// Its `read.strict` and `read.limits` hold for every part, not only for the traces.
    job_options job{};
    /// They apply to every trace. The record keeps some as its `trace_reading`.
    analysis_options analysis{};
    /// Whether to replay the job for advice, and measure its utilisation. That takes memory for
    /// every rank at once, so it is left out for over 64 files that together are over 64 MiB.
    bool advises = true;
};

} // namespace runlens
