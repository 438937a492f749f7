#pragma once

// Follows the critical path back from the end of the last step.

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

struct path_stretch {
    std::uint32_t member = 0;
    path_kind kind = path_kind::kernel;
    std::string_view name{}; ///< Valid as long as the graph.
    interval span{};
    label_id label = no_label; ///< If the member was working, and not waiting.
};

std::string_view name_of_latency(edge_kind kind);

/// An unexplained wait is named after the call that made it, or else the work that followed it.
std::string_view name_of_waiter(job_graph const& job, job_node at);

/// From the first step's start to the last step's end. `runs` must not be empty.
interval window_of(std::vector<run_of_step> const& runs);

job_node last_step_end(std::vector<run_of_step> const& runs);

/// Calls `visit(stretch)`, latest first, for stretches that cover the steps' window exactly.
template <class Visit>
void walk_path(schedule const& times, std::vector<run_of_step> const& runs, Visit visit) {
    auto const& job = times.job();
    auto left = window_of(runs);
    auto at = last_step_end(runs);
    auto rank_member = at.member; // A meeting belongs to no rank.
    auto const take_from = [&](nanoseconds start, path_kind kind, std::string_view name,
                               label_id label = no_label) {
        start = std::max(start, left.start);
        if (start < left.end) {
            visit(path_stretch{
                rank_member, kind, name, {start, std::exchange(left.end, start)}, label});
        }
    };
    while (length(left) > 0) {
        auto const& graph = job.members[at.member];
        rank_member = at.member < job.ranks().size() ? at.member : rank_member;
        auto time = times.span_of(at).end;
        for (auto [first, part] = parts_of(graph, at.node); part-- > first;) {
            auto const& label = graph.labels[graph.part_labels[part]];
            time = later_by(time, -times.part_time(at, part));
            take_from(time, label.kind, shown_name(job, graph, label),
                      at.member == rank_member ? graph.part_labels[part] : no_label);
        }
        auto const* const binding = times.binding_edge(at);
        if (binding == nullptr) {
            take_from(left.start, path_kind::earlier_work, "before the recording");
            return;
        }
        if (auto const unexplained = times.unexplained_on(*binding, at); unexplained > 0) {
            take_from(later_by(time, -unexplained), path_kind::unexplained,
                      name_of_waiter(job, at));
        }
        take_from(times.span_of(binding->from).end, path_kind::latency,
                  name_of_latency(binding->kind));
        at = binding->from;
    }
}

/// The path's time by rank, kind and name.
class path_totals {
public:
    void add(path_stretch const& stretch, nanoseconds time);

    [[nodiscard]] nanoseconds total() const { return total_; }

    [[nodiscard]] nanoseconds unexplained() const { return unexplained_; }

    /// Greatest first, with each time divided by `steps`.
    [[nodiscard]] std::vector<path_row> rows(job_graph const& job, std::int64_t steps = 1) const;

private:
    /// A name is known by where it lies, which is quicker than by its text. `rows` joins copies.
    using key = std::tuple<std::uint32_t, path_kind, char const*, std::size_t>;

    boost::unordered_flat_map<key, nanoseconds> times_;
    nanoseconds total_ = 0;
    nanoseconds unexplained_ = 0;
};

/// Calls `visit(stretch, time)` with the part of each stretch that lies in one of the runs.
template <class Visit>
void walk_path_within_steps(schedule const& times, std::vector<run_of_step> const& runs,
                            Visit visit) {
    std::vector<interval> spans;
    spans.reserve(runs.size());
    for (auto const& run : runs) {
        spans.push_back(run.span);
    }
    coverage_index const steps{std::move(spans)};
    walk_path(times, runs,
              [&](path_stretch const& stretch) { visit(stretch, steps.covered(stretch.span)); });
}

/// Leaves out the time between steps, and that of the steps which are not measured.
path_totals path_within_steps(schedule const& times, std::vector<run_of_step> const& runs);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/detail/walk_path.ipp>
#endif
