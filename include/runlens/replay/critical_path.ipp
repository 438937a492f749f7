#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/scaling.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/slack.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/detail/walk_path.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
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

RUNLENS_INLINE critical_path find_critical_path(replay_graph const& graph) {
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

RUNLENS_INLINE std::vector<trace_mark> mark_critical_path(replay_graph const& graph) {
    auto const& replay = graph.internal();
    detail::schedule const times{replay.job, detail::unchanged(replay.job)};
    std::vector<trace_mark> marks;
    std::optional<detail::path_stretch> later;
    detail::walk_path(
        times, detail::runs_of_steps(times, replay.measured), [&](auto const& stretch) {
            auto const& rank = replay.job.members[stretch.member];
            auto const start = detail::later_by(stretch.span.start, -rank.shift);
            if (later && marks.back().rank == rank.rank && later->kind == stretch.kind &&
                later->name == stretch.name) {
                marks.back().span.start = start;
            } else {
                auto name = std::string{enum_name(stretch.kind).value_or("")};
                name.append(": ").append(stretch.name);
                marks.push_back({"Critical path",
                                 rank.rank,
                                 std::move(name),
                                 {start, detail::later_by(stretch.span.end, -rank.shift)}});
            }
            later = stretch;
        });
    std::reverse(marks.begin(), marks.end());
    return marks;
}

} // namespace runlens
