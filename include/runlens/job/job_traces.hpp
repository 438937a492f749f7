#pragma once

/// @file
/// A job's traces held in memory, to ask many questions of one reading.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/job_result.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/trace.hpp>

#include <filesystem>
#include <memory>
#include <vector>

namespace runlens {

/// Every trace of a job, by rank. Copies share the traces.
using job_traces = job_result<std::shared_ptr<trace const>>;

inline namespace RUNLENS_DETAIL_FEATURES {

/// Reads the files that `paths` name or hold, as `map_traces` does, and keeps them whole.
job_traces read_job(std::vector<std::filesystem::path> const& paths, job_options options = {});

} // namespace RUNLENS_DETAIL_FEATURES

/// What `summarize_traces` gives for the job's files, without reading them again.
trace_summary summarize_job(job_traces const& job, summary_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/job_traces.ipp>
#endif
