#pragma once

#include <runlens/replay/detail/walk_path.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::string_view name_of_latency(edge_kind kind) {
    switch (kind) {
    case edge_kind::launch:
        return "from launch to start";
    case edge_kind::stream_wait:
        return "between streams";
    case edge_kind::inferred_stream_wait:
        return "between streams (inferred)";
    case edge_kind::full_queue:
        return "after a full queue";
    default:
        return "between kernels";
    }
}

RUNLENS_INLINE std::string_view name_of_waiter(job_graph const& job, job_node at) {
    auto const& graph = job.members[at.member];
    auto label = graph.nodes[at.node].waited_in;
    if (auto const part = graph.nodes[at.node].first_part;
        label == no_label && part < graph.part_labels.size()) {
        label = graph.part_labels[part];
    }
    return label == no_label ? "the step's end" : shown_name(job, graph, graph.labels[label]);
}

RUNLENS_INLINE interval window_of(std::vector<run_of_step> const& runs) {
    interval window = runs.front().span;
    for (auto const& run : runs) {
        window = {std::min(window.start, run.span.start), std::max(window.end, run.span.end)};
    }
    return window;
}

RUNLENS_INLINE job_node last_step_end(std::vector<run_of_step> const& runs) {
    auto const last =
        std::ranges::max(runs, {}, [](run_of_step const& run) { return run.span.end; });
    return {last.member, last.step->ended};
}

RUNLENS_INLINE void path_totals::add(path_stretch const& stretch, nanoseconds time) {
    if (time > 0) {
        times_[{stretch.member, stretch.kind, stretch.name.data(), stretch.name.size()}] += time;
        total_ += time;
        unexplained_ += stretch.kind == path_kind::unexplained ? time : 0;
    }
}

RUNLENS_INLINE std::vector<path_row> path_totals::rows(job_graph const& job,
                                                       std::int64_t steps) const {
    std::map<std::tuple<std::uint32_t, path_kind, std::string_view>, nanoseconds> by_name;
    for (auto const& [subject, time] : times_) {
        auto const [member, kind, name, size] = subject;
        by_name[{member, kind, {name, size}}] += time;
    }
    std::vector<path_row> rows;
    rows.reserve(by_name.size());
    for (auto const& [subject, time] : by_name) {
        auto const [member, kind, name] = subject;
        rows.push_back({job.members[member].rank, kind, time / steps,
                        ratio(time, total_).value_or(0), std::string{name}});
    }
    std::stable_sort(rows.begin(), rows.end(),
                     [](auto const& a, auto const& b) { return a.share > b.share; });
    return rows;
}

RUNLENS_INLINE path_totals path_within_steps(schedule const& times,
                                             std::vector<run_of_step> const& runs) {
    path_totals totals;
    walk_path_within_steps(times, runs, [&](path_stretch const& stretch, nanoseconds time) {
        totals.add(stretch, time);
    });
    return totals;
}

} // namespace runlens::detail
