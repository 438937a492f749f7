#pragma once

#include <runlens/replay/detail/schedule.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <vector>

namespace runlens::detail {

/// By member and node: the latest that it could end without making `last` end later. For a node on
/// which `last` does not depend, that is `greatest_time`. `times` must be of the unchanged job.
inline std::vector<std::vector<nanoseconds>> latest_ends(schedule const& times, job_node last) {
    auto const& job = times.job();
    std::vector<std::vector<nanoseconds>> latest;
    latest.reserve(job.members.size());
    for (auto const& graph : job.members) {
        latest.emplace_back(graph.nodes.size(), greatest_time);
    }
    latest[last.member][last.node] = times.span_of(last).end;
    for (auto at = job.order.rbegin(); at != job.order.rend(); ++at) {
        auto const end = latest[at->member][at->node];
        if (end == greatest_time) {
            continue;
        }
        auto const start = later_by(end, -length(times.span_of(*at)));
        for (auto const& into : edges_of(job.members[at->member], at->node)) {
            if (into.kind != edge_kind::dropped) {
                auto& before = latest[into.from.member][into.from.node];
                auto const delay = later_by(times.unexplained_on(into, *at), into.lag);
                before = std::min(before, later_by(start, -delay));
            }
        }
    }
    return latest;
}

} // namespace runlens::detail
