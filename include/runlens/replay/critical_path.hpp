#pragma once

/// @file
/// The chain of work that the job waited for, across its ranks.

#include <runlens/job/export/trace_mark.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/replay/replay_graph.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace runlens {

/// A row holds the part of the critical path that ran on one rank.
struct path_rank {
    std::int64_t rank = 0;   ///< A rank that the path never visits has no row.
    nanoseconds time_ns = 0; ///< Summed over all the measured steps.
    double share = 0;        ///< The share of `critical_path::total_ns`.
};

/// Slack is how much later one run of a kernel could end before the last step does too.
struct kernel_slack {
    std::int64_t rank = 0; ///< Each rank has its own row for a kernel.
    /// The number of runs in the measured steps on which the last step depends.
    std::int64_t count = 0;
    nanoseconds total_ns = 0;        ///< The sum of those runs' durations.
    std::int64_t critical = 0;       ///< How many of its runs have no slack.
    nanoseconds least_slack_ns = 0;  ///< 0 if any run is critical.
    nanoseconds median_slack_ns = 0; ///< Half of the runs have at least this much.
    std::string name{};              ///< The name of a device event or a transfer.
};

/// Each list has its greatest time first. `ranks` and `rows` both add up to `total_ns`.
struct critical_path {
    nanoseconds total_ns = 0; ///< From the first step's start to the last step's end.
    /// This part of the total is waiting for nothing that the trace shows.
    nanoseconds unexplained_ns = 0;
    std::int64_t steps = 0;            ///< The path runs through this many measured steps.
    std::vector<path_rank> ranks{};    ///< The path, divided by where it ran.
    std::vector<path_row> rows{};      ///< The path, divided by rank, kind and name.
    std::vector<kernel_slack> slack{}; ///< The slack of each kernel, also of those off the path.
    /// The number of waits of one stream for another that the traces record, in the whole graph.
    std::int64_t recorded_stream_waits = 0;
    /// The number of such waits that the traces lack, and that the replay inferred.
    std::int64_t inferred_stream_waits = 0;
    std::vector<std::string> caveats{}; ///< What the replay had to assume or leave out.
};

/// Replays the job unchanged, and walks back from the end of its last measured step.
critical_path find_critical_path(replay_graph const& graph);

/// The path stretch by stretch, in order of time, for `export_trace` and `export_aligned`.
std::vector<trace_mark> mark_critical_path(replay_graph const& graph);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/critical_path.ipp>
#endif
