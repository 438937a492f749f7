#pragma once

/// @file
/// The chain of work that the job waited for, across its ranks.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/replay/detail/slack.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/replay/replay_graph.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

/// A row holds the part of the critical path that ran on one rank.
struct path_rank {
    std::int64_t rank = 0;   ///< A rank that the path never visits has no row.
    nanoseconds time_ns = 0; ///< It is summed over all the measured steps.
    double share = 0;        ///< It is of `critical_path::total_ns`.
};

/// Slack is how much later one run of a kernel could end before the last step does too.
struct kernel_slack {
    std::int64_t rank = 0; ///< Each rank has its own row for a kernel.
    /// It counts the runs in the measured steps on which the last step depends.
    std::int64_t count = 0;
    nanoseconds total_ns = 0;        ///< It is the sum of those runs' durations.
    std::int64_t critical = 0;       ///< How many of its runs have no slack.
    nanoseconds least_slack_ns = 0;  ///< It is 0 if any run is critical.
    nanoseconds median_slack_ns = 0; ///< Half of the runs have at least this much.
    std::string name{};              ///< It is that of a device event or a transfer.
};

/// Each list has its greatest time first. `ranks` and `rows` both add up to `total_ns`.
struct critical_path {
    nanoseconds total_ns = 0; ///< From the first step's start to the last step's end.
    /// This part of the total is waiting for nothing that the trace shows.
    nanoseconds unexplained_ns = 0;
    std::int64_t steps = 0;            ///< The path runs through this many measured steps.
    std::vector<path_rank> ranks{};    ///< They divide the path by where it ran.
    std::vector<path_row> rows{};      ///< They divide it by rank, kind and name.
    std::vector<kernel_slack> slack{}; ///< It covers kernels off the path too.
    /// It counts the waits of one stream for another that the traces record, in the whole graph.
    std::int64_t recorded_stream_waits = 0;
    /// It counts those that the traces lack, and that the replay inferred.
    std::int64_t inferred_stream_waits = 0;
    std::vector<std::string> caveats{}; ///< They say what the replay had to assume or leave out.
};

namespace detail {

/// Of the device events and transfers in the steps' window on which the last step depends.
inline std::vector<kernel_slack> slack_table(schedule const& times,
                                             std::vector<run_of_step> const& runs) {
    auto const& job = times.job();
    auto const latest = latest_ends(times, last_step_end(runs));
    auto const window = window_of(runs);
    std::vector<kernel_slack> table;
    for (std::uint32_t member = 0; member < job.ranks().size(); ++member) {
        auto const& graph = job.members[member];
        std::map<std::string_view, std::pair<nanoseconds, std::vector<nanoseconds>>> by_name;
        for (node_id node = 0; node < graph.nodes.size(); ++node) {
            auto const* const label = work_label_of(graph, node);
            auto const span = times.span_of({member, node});
            if (label != nullptr && latest[member][node] != greatest_time &&
                span.end > window.start) {
                auto& [total, slacks] = by_name[shown_name(job, graph, *label)];
                total = saturating_add(total, length(span));
                slacks.push_back(later_by(latest[member][node], -span.end));
            }
        }
        for (auto const& [name, runs_of_kernel] : by_name) {
            auto const& [total, slacks] = runs_of_kernel;
            table.push_back({graph.rank, std::ssize(slacks), total, std::ranges::count(slacks, 0),
                             std::ranges::min(slacks), median_time(slacks, 0), std::string{name}});
        }
    }
    std::stable_sort(table.begin(), table.end(),
                     [](auto const& a, auto const& b) { return a.total_ns > b.total_ns; });
    return table;
}

inline std::vector<path_rank> time_by_rank(std::vector<path_row> const& rows, nanoseconds total) {
    std::map<std::int64_t, path_rank> ranks;
    for (auto const& row : rows) {
        auto& rank = ranks.try_emplace(row.rank, path_rank{row.rank}).first->second;
        rank.time_ns += row.time_ns;
        rank.share = ratio(rank.time_ns, total).value_or(0);
    }
    return ranked_values(std::move(ranks), &path_rank::time_ns);
}

} // namespace detail

/// Replays the job unchanged, and walks back from the end of its last measured step.
inline critical_path find_critical_path(replay_graph const& graph) {
    using detail::edge;
    using detail::edge_kind;
    auto const& replay = graph.internal();
    detail::schedule const times{replay.job, detail::unchanged(replay.job)};
    auto const runs = detail::runs_of_steps(times, replay.measured);
    detail::path_totals totals;
    detail::walk_path(times, runs,
                      [&](auto const& stretch) { totals.add(stretch, length(stretch.span)); });

    critical_path path{.total_ns = totals.total(),
                       .unexplained_ns = totals.unexplained(),
                       .steps = std::ssize(replay.measured),
                       .rows = totals.rows(replay.job),
                       .slack = detail::slack_table(times, runs),
                       .caveats = replay.caveats};
    path.ranks = detail::time_by_rank(path.rows, path.total_ns);
    for (auto const& rank : replay.job.ranks()) {
        path.recorded_stream_waits +=
            std::ranges::count(rank.edges, edge_kind::stream_wait, &edge::kind);
        path.inferred_stream_waits +=
            std::ranges::count(rank.edges, edge_kind::inferred_stream_wait, &edge::kind);
    }
    return path;
}

/// The path stretch by stretch, in order of time, for `export_trace` and `export_aligned`.
inline std::vector<trace_mark> mark_critical_path(replay_graph const& graph) {
    auto const& replay = graph.internal();
    detail::schedule const times{replay.job, detail::unchanged(replay.job)};
    std::vector<trace_mark> marks;
    detail::walk_path(
        times, detail::runs_of_steps(times, replay.measured), [&](auto const& stretch) {
            auto const& rank = replay.job.members[stretch.member];
            trace_mark mark{
                "Critical path",
                rank.rank,
                fmt::format("{}: {}", enum_name(stretch.kind).value_or(""), stretch.name),
                {detail::later_by(stretch.span.start, -rank.shift),
                 detail::later_by(stretch.span.end, -rank.shift)}};
            if (!marks.empty() && marks.back().rank == mark.rank &&
                marks.back().name == mark.name) {
                marks.back().span.start = mark.span.start;
            } else {
                marks.push_back(std::move(mark));
            }
        });
    std::reverse(marks.begin(), marks.end());
    return marks;
}

} // namespace runlens
