#pragma once

// Fills in the parts of a job's summary that take more than one rank.

#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <vector>

namespace runlens::detail {

/// What the findings need to know of a whole job's waiting, summed over its ranks.
struct job_waiting {
    nanoseconds uneven = 0; ///< For a rank that changes, with no computation to hide it.
    nanoseconds time = 0;
    std::int64_t ranks = 0;
};

/// `logs` follow `summary.ranks`.
job_waiting compare_ranks(trace_summary& summary, std::vector<collective_log const*> const& logs,
                          summary_options const& options);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/compare_ranks.ipp>
#endif
