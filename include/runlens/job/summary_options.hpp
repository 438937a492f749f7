#pragma once

/// @file
/// These options choose what a job's summary holds.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/job/job_options.hpp>

#include <cstdint>
#include <set>

namespace runlens {

/// These options cover each stage, from reading files to judging stragglers.
struct summary_options {
    job_options job{};           ///< How the files are read.
    analysis_options analysis{}; ///< How every rank is analysed.
    /// The views to fill in, besides those that always are.
    std::set<trace_view> views{};
    /// The ranks to keep; all, if empty.
    std::set<std::int64_t> ranks{};
    /// The share of its groups' time that a rank must cost them to be a straggler.
    double straggler_share = 0.02;
    /// Where `ranks` leaves out over 16 files, those are read only as far as their rank, and the
    /// chosen ranks are compared among themselves. This has all of them read and compared.
    bool reads_all_ranks = false;
    /// The share of healthy jobs in which chance may make some rank look like a straggler.
    double straggler_error_rate = 0.01;
};

} // namespace runlens
