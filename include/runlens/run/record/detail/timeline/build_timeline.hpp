#pragma once

// The timeline of a run's page: a few ranks on one clock, and the moments that its remarks link to.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/run/record/detail/timeline/shown_ranks.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/trace.hpp>

#include <boost/json/value.hpp>

#include <vector>

namespace runlens::detail {

/// `traces` follow `ranks`, of which there must be some.
boost::json::object build_timeline(std::vector<shown_rank> const& ranks,
                                   std::vector<trace> const& traces,
                                   analysis_options const& options, run_profile const& profile,
                                   std::vector<trace_mark> const& path);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/record/detail/timeline/build_timeline.ipp>
#endif
