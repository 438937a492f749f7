#pragma once

// Runs a graph: when each node starts and ends, and so each step.

#include <runlens/replay/detail/scaling.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace runlens::detail {

class schedule;

/// Divides a job's nodes into stretches, each of which is replayed as if all the others had not
/// changed. Stretch 0 does not change.
struct job_stretches {
    schedule const* unchanged = nullptr;
    std::vector<std::vector<std::uint32_t>> of_node{}; ///< By member.
};

class schedule {
public:
    /// `job` and `stretches` must outlive it.
    [[gnu::flatten]] schedule(job_graph const& job, job_scaling scaling,
                              job_stretches const* stretches = nullptr)
        : job_{&job}, scaling_{std::move(scaling)}, stretches_{stretches} {
        for (auto const& graph : job.members) {
            spans_.emplace_back(graph.nodes.size());
        }
        for (auto const at : job.order) {
            if (stretches != nullptr && stretch_of(at) == 0) {
                spans_[at.member][at.node] = stretches->unchanged->span_of(at);
                continue;
            }
            auto const& graph = job.members[at.member];
            auto const start = latest_edge(at).second;
            auto end = start;
            for (auto [part, last] = parts_of(graph, at.node); part < last; ++part) {
                end = later_by(end, part_time(at, part));
            }
            spans_[at.member][at.node] = {start, end};
        }
    }

    [[nodiscard]] job_graph const& job() const { return *job_; }

    [[nodiscard]] interval span_of(job_node at) const { return spans_[at.member][at.node]; }

    [[nodiscard]] nanoseconds part_time(job_node at, std::size_t part) const {
        return time_of_part(job_->members[at.member], scaling_[at.member], at.node, part);
    }

    /// `into` must be an edge of `at`.
    [[nodiscard]] nanoseconds unexplained_on(edge const& into, job_node at) const {
        return into.has_unexplained_wait && !wait_is_skipped(at)
                   ? job_->members[at.member].nodes[at.node].unexplained
                   : 0;
    }

    /// The edge that allows the node to start last; null if it has none, and stays as recorded.
    [[nodiscard]] edge const* binding_edge(job_node at) const { return latest_edge(at).first; }

    /// By the definition of step time. They follow the member's `steps`.
    [[nodiscard]] std::vector<interval> step_spans(std::uint32_t member) const {
        auto const& graph = job_->members[member];
        auto const end_of = [&](node_id node) { return span_of({member, node}).end; };
        auto previous_end = graph.earlier_work ? end_of(*graph.earlier_work) : -greatest_time;
        if (auto const& first = graph.opening) {
            auto const launched = later_by(end_of(first->launch), first->rest_of_call);
            auto const held = later_by(span_of({member, first->work}).start, -launched);
            previous_end =
                std::max(previous_end, later_by(end_of(graph.steps.front().opened), held));
        }
        std::vector<interval> spans;
        for (auto const& step : graph.steps) {
            auto const start =
                step.follows_directly ? previous_end : std::max(end_of(step.opened), previous_end);
            previous_end =
                spans.emplace_back(interval{start, std::max(end_of(step.ended), start)}).end;
        }
        return spans;
    }

private:
    /// The binding edge, and the start that it allows.
    [[nodiscard]] std::pair<edge const*, nanoseconds> latest_edge(job_node at) const {
        auto const& graph = job_->members[at.member];
        bool const is_skipped = wait_is_skipped(at);
        std::pair<edge const*, nanoseconds> latest{nullptr, graph.nodes[at.node].start};
        for (auto const& into : edges_of(graph, at.node)) {
            if (holds(into, is_skipped)) {
                auto const allowed = allowed_by(into, at);
                latest = latest.first == nullptr || allowed > latest.second
                             ? std::pair{&into, allowed}
                             : latest;
            }
        }
        return latest;
    }

    [[nodiscard]] bool wait_is_skipped(job_node at) const {
        return skips_wait(job_->members[at.member], scaling_[at.member], at.node);
    }

    [[nodiscard]] std::uint32_t stretch_of(job_node at) const {
        return stretches_->of_node[at.member][at.node];
    }

    /// The definition of step time takes what held back a trace's first event for a delay of its
    /// launch, so that moves as the launch does.
    [[nodiscard]] nanoseconds end_across_stretches(edge const& into, job_node at) const {
        auto const& unchanged = *stretches_->unchanged;
        auto const end = unchanged.span_of(into.from).end;
        auto const& first = job_->members[at.member].opening;
        if (!first || first->work != at.node || into.kind != edge_kind::order) {
            return end;
        }
        job_node const launch{at.member, first->launch};
        return later_by(end, later_by(span_of(launch).end, -unchanged.span_of(launch).end));
    }

    [[nodiscard]] nanoseconds allowed_by(edge const& into, job_node at) const {
        bool const crosses = stretches_ != nullptr && stretch_of(into.from) != stretch_of(at);
        auto const end = crosses ? end_across_stretches(into, at) : span_of(into.from).end;
        bool const has_no_gap =
            into.kind == edge_kind::stream && is_gone(scaling_[at.member], at.node);
        return later_by(later_by(end, has_no_gap ? std::min(into.lag, 0) : into.lag),
                        unexplained_on(into, at));
    }

    job_graph const* job_;
    job_scaling scaling_;
    job_stretches const* stretches_;
    std::vector<std::vector<interval>> spans_; // By member and node.
};

} // namespace runlens::detail
