#pragma once

// Puts the ranks' graphs on one clock, and ties them together at their collectives.

#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

inline void move_to_job(rank_graph& graph, std::uint32_t member, nanoseconds shift) {
    graph.shift = shift;
    for (auto& node : graph.nodes) {
        node.start = later_by(node.start, shift);
    }
    for (auto& into : graph.edges) {
        into.from.member = member;
    }
}

/// Gives the clocks that it used. A rank that no collective ties to the others is taken to have
/// begun its steps with the first one that is tied.
inline clock_offsets align_ranks(std::vector<rank_graph>& graphs, capture_logs const& capture) {
    auto clocks = estimate_clocks(capture);
    auto const is_known = [](auto const& clock) { return clock.has_value(); };
    if (!std::ranges::all_of(clocks, is_known)) {
        clocks = estimate_clocks(capture, true);
    }
    auto const opened = [&](std::size_t member) {
        return graphs[member].nodes[graphs[member].steps.front().opened].start;
    };
    auto const first =
        static_cast<std::size_t>(std::ranges::find_if(clocks, is_known) - clocks.begin()) %
        clocks.size();
    auto const together =
        on_common_clock(capture, clocks, first, opened(first)).value_or(opened(first));
    for (std::uint32_t member = 0; member < graphs.size(); ++member) {
        auto const aligned =
            on_common_clock(capture, clocks, member, opened(member)).value_or(together);
        move_to_job(graphs[member], member, later_by(aligned, -opened(member)));
    }
    return clocks;
}

/// One member's part in a collective. Until it is joined, its transfer holds its wait too.
struct arrival {
    job_node transfer{};
    interval span{};
};

/// Each member waits for those that had arrived by its end, and for all where `all_wait`. The rest
/// of its duration is its transfer.
inline void join_collective(job_graph& job, std::vector<arrival> arrivals, bool all_wait) {
    std::stable_sort(arrivals.begin(), arrivals.end(),
                     [](auto const& a, auto const& b) { return a.span.start < b.span.start; });
    auto const awaited_by = [&](arrival const& one) {
        auto const later =
            std::partition_point(arrivals.begin(), arrivals.end(), [&](auto const& other) {
                return all_wait || other.span.start <= one.span.end;
            });
        return static_cast<std::size_t>(later - arrivals.begin());
    };
    std::vector<bool> is_awaited(arrivals.size() + 1); // By how many of the first are awaited.
    for (auto const& one : arrivals) {
        is_awaited[awaited_by(one)] = true;
    }

    auto& meetings = job.members.back();
    auto const meetings_member = static_cast<std::uint32_t>(job.members.size() - 1);
    std::vector<job_node> meeting_of(arrivals.size() + 1);
    auto first_edge = static_cast<std::uint32_t>(meetings.edges.size());
    for (std::size_t count = 1; count <= arrivals.size(); ++count) {
        auto const [transfer, span] = arrivals[count - 1];
        meetings.edges.push_back({.from = {transfer.member, transfer.node - 1}});
        if (is_awaited[count]) {
            meeting_of[count] = {meetings_member, static_cast<node_id>(meetings.nodes.size())};
            meetings.nodes.push_back({.start = span.start, .first_edge = first_edge});
            first_edge = static_cast<std::uint32_t>(meetings.edges.size());
            if (count < arrivals.size()) {
                meetings.edges.push_back({.from = meeting_of[count]});
            }
        }
    }

    for (auto const& one : arrivals) {
        auto& graph = job.members[one.transfer.member];
        auto const count = awaited_by(one);
        auto const met = arrivals[count - 1].span.start;
        auto const start = std::min(met, one.span.end);
        graph.nodes[one.transfer.node].start = start;
        graph.part_times[graph.nodes[one.transfer.node].first_part] = one.span.end - start;
        edges_of(graph, one.transfer.node).front() = {meeting_of[count], as_lag(start - met)};
    }
}

/// What became of the calls that matching left alone.
struct lone_calls {
    std::int64_t paired = 0;       ///< Sends and receives that `pair_by_ends` joined.
    std::int64_t unjoined = 0;     ///< These keep their whole duration.
    nanoseconds unpaired_time = 0; ///< That of the sends and receives among the unjoined.
};

/// For sends and receives that name no peer. The two sides of one end together, so among the calls
/// that do, the one that waited longest is taken to have waited for the one that came last.
inline void pair_by_ends(job_graph& job, std::vector<arrival> calls, lone_calls& lone) {
    constexpr nanoseconds widest_spread_of_ends = 50'000;
    std::stable_sort(calls.begin(), calls.end(),
                     [](auto const& a, auto const& b) { return a.span.end < b.span.end; });
    for (auto first = calls.begin(); first != calls.end();) {
        auto const last = std::find_if(first, calls.end(), [&](arrival const& one) {
            return one.span.end - first->span.end > widest_spread_of_ends;
        });
        std::stable_sort(first, last,
                         [](auto const& a, auto const& b) { return a.span.start < b.span.start; });
        for (auto late = last; first != late; ++first) {
            if (first->transfer.member == std::prev(late)->transfer.member) {
                ++lone.unjoined;
                lone.unpaired_time = later_by(lone.unpaired_time, length(first->span));
            } else {
                join_collective(job, {*first, *--late}, false);
                lone.paired += 2;
            }
        }
        first = last;
    }
}

/// Nothing if the call is not in the graph.
inline std::optional<arrival> arrival_of(job_graph const& job, participant const& one) {
    auto const& graph = job.members[one.member];
    auto const entry = std::lower_bound(graph.transfers.begin(), graph.transfers.end(),
                                        std::pair{one.call->row, node_id{0}});
    if (entry == graph.transfers.end() || entry->first != one.call->row) {
        return std::nullopt;
    }
    auto const& node = graph.nodes[entry->second];
    return arrival{{static_cast<std::uint32_t>(one.member), entry->second},
                   {node.start, later_by(node.start, graph.part_times[node.first_part])}};
}

/// `graphs` follow `capture.logs`, and each has a step.
inline job_graph join_ranks(std::vector<rank_graph> graphs, capture_logs const& capture,
                            lone_calls& lone) {
    auto const clocks = align_ranks(graphs, capture);
    job_graph job{.members = std::move(graphs)};
    job.members.emplace_back();
    std::vector<arrival> without_peer;
    for_each_collective(capture, [&](participants const& members) {
        auto const& series = *members.front().series;
        bool const lacks_peer =
            members.size() == 1 && is_point_to_point(series.pattern) && !series.peer;
        std::vector<arrival> arrivals;
        for (auto const& one : members) {
            if (auto const found = arrival_of(job, one);
                found && (clocks[one.member] || lacks_peer)) {
                arrivals.push_back(*found);
            }
        }
        if (lacks_peer) {
            without_peer.insert(without_peer.end(), arrivals.begin(), arrivals.end());
        } else if (arrivals.size() > 1) {
            join_collective(job, std::move(arrivals),
                            series.pattern == collective_pattern::leave_together);
        } else if (series.group_size != 1) {
            lone.unjoined += std::ssize(members);
        }
    });
    pair_by_ends(job, std::move(without_peer), lone);
    return job;
}

} // namespace runlens::detail
