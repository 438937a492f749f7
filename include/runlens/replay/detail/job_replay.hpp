#pragma once

// From the ranks' digests to a job that is ready to be replayed.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/detail/build/join_ranks.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/replayed_job.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/time.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace runlens::detail {

struct replay_digest {
    rank_graph graph{};
    collective_log log{};
};

/// Every wait has its cause somewhere in the trace, so the scope does not apply. The trace is
/// one of `files`, which share `limits::replayed_steps`.
replay_digest digest_for_replay(trace_context const& context, std::size_t files,
                                limits const& bounds);

/// The figures of these two divide a mean step that takes `step`.
std::vector<path_row> measure_path(schedule const& times, step_numbers const& measured,
                                   nanoseconds step);
step_figures measure_steps(schedule const& times, step_numbers const& measured, nanoseconds step);

job_replay assemble_replay(trace_summary summary, std::vector<replay_digest> digests,
                           summary_options const& options);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/detail/job_replay.ipp>
#endif
