#pragma once

// Chooses the few things worth saying about a job.

#include <runlens/analysis/sink_kind.hpp>
#include <runlens/job/detail/compare_ranks.hpp>
#include <runlens/job/detail/finding_wording.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/job/trace_summary.hpp>

#include <map>
#include <string>
#include <vector>

namespace runlens::detail {

/// Shares are of the devices' spans, less their edge gaps.
std::map<sink_kind, sink_total> total_sinks(trace_summary const& summary);

/// Greatest first.
std::vector<finding> find_findings(trace_summary const& summary, job_waiting const& waiting);

/// Whether its estimated overhead is a good part of the time for which the devices waited for
/// launches.
bool is_profiler_to_blame(trace_summary const& summary);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/findings.ipp>
#endif
