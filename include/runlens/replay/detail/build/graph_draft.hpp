#pragma once

// A rank's graph while it is built, and the last step of that: how much of each recorded wait is
// the latency of an edge, and how much no edge explains.

#include <runlens/replay/detail/graph.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace runlens::detail {

struct draft_edge {
    node_id from = 0;
    node_id to = 0;
    edge_kind kind = edge_kind::order;
};

struct graph_draft {
    rank_graph graph{};
    std::vector<nanoseconds> ends{}; ///< As recorded, by node.
    std::vector<draft_edge> edges{};

    /// The parts that are added next are its own.
    node_id add_node(interval span, std::uint32_t step = no_step) {
        graph.nodes.push_back({.start = span.start,
                               .first_part = static_cast<std::uint32_t>(graph.part_times.size()),
                               .step = step});
        ends.push_back(span.end);
        return static_cast<node_id>(ends.size() - 1);
    }

    void add_part(label_id label, nanoseconds time) {
        graph.part_labels.push_back(label);
        graph.part_times.push_back(time);
    }

    /// A node that takes no time, at the latest end of `nodes`. There must be one.
    node_id add_mark_after(std::vector<node_id> const& nodes) {
        auto const end =
            ends[std::ranges::max(nodes, {}, [&](node_id node) { return ends[node]; })];
        auto const mark = add_node({end, end});
        for (auto const node : nodes) {
            edges.push_back({node, mark});
        }
        return mark;
    }
};

/// The edge that held a node back keeps its recorded lag, up to `longest_latency`, and the
/// rest as an unexplained wait. Every other edge
/// gets the usual lag of its kind, so that it is ready for when it becomes the one that binds.
class lag_settler {
public:
    lag_settler(graph_draft& draft, nanoseconds longest_latency)
        : draft_{&draft}, longest_latency_{longest_latency} {}

    void settle() {
        sort_edges_by_node();
        measure_usual_lags();
        for (node_id node = 0; node < draft_->ends.size(); ++node) {
            settle(node);
        }
    }

private:
    static constexpr auto kinds = static_cast<std::size_t>(edge_kind::dropped);

    void sort_edges_by_node() {
        auto& graph = draft_->graph;
        for (auto const& one : draft_->edges) {
            ++graph.nodes[one.to].first_edge;
        }
        std::uint32_t total = 0;
        for (auto& node : graph.nodes) {
            node.first_edge = total += node.first_edge;
        }
        graph.edges.resize(total);
        for (auto one = draft_->edges.rbegin(); one != draft_->edges.rend(); ++one) {
            graph.edges[--graph.nodes[one->to].first_edge] = {.from = {.node = one->from},
                                                              .kind = one->kind};
        }
    }

    [[nodiscard]] nanoseconds gap_of(edge const& into, node_id node) const {
        return later_by(draft_->graph.nodes[node].start, -draft_->ends[into.from.node]);
    }

    /// The host's own latencies are in its working time already.
    [[nodiscard]] nanoseconds longest_lag(edge_kind kind) const {
        return kind == edge_kind::order || kind == edge_kind::synchronization ? 0
                                                                              : longest_latency_;
    }

    nanoseconds& usual_lag(edge_kind kind) { return usual_.at(static_cast<std::size_t>(kind)); }

    /// From the nodes at which one edge plainly came last. A kind with none gets a common figure.
    void measure_usual_lags() {
        constexpr nanoseconds common_launch_lag = 5'000;
        constexpr nanoseconds common_device_lag = 1'000;
        std::array<std::vector<nanoseconds>, kinds> samples;
        for (node_id node = 0; node < draft_->ends.size(); ++node) {
            edge const* near = nullptr;
            int near_edges = 0;
            for (auto const& into : edges_of(draft_->graph, node)) {
                if (gap_of(into, node) <= longest_latency_) {
                    near = &into;
                    ++near_edges;
                }
            }
            if (near_edges == 1) {
                samples.at(static_cast<std::size_t>(near->kind)).push_back(gap_of(*near, node));
            }
        }
        for (std::size_t i = 0; i < kinds; ++i) {
            auto const kind = static_cast<edge_kind>(i);
            auto const common = kind == edge_kind::launch ? common_launch_lag : common_device_lag;
            usual_lag(kind) = std::clamp(median_time(std::move(samples.at(i)), common),
                                         nanoseconds{0}, longest_lag(kind));
        }
    }

    void settle(node_id node) {
        auto const edges = edges_of(draft_->graph, node);
        if (edges.empty()) {
            return;
        }
        auto& binding = *std::ranges::min_element(
            edges, {}, [&](edge const& into) { return gap_of(into, node) - usual_lag(into.kind); });
        for (auto& into : edges) {
            auto const longest = &into == &binding ? longest_lag(into.kind) : usual_lag(into.kind);
            into.lag = as_lag(std::min(gap_of(into, node), longest));
        }
        binding.has_unexplained_wait = gap_of(binding, node) > binding.lag;
        draft_->graph.nodes[node].unexplained =
            binding.has_unexplained_wait ? gap_of(binding, node) - binding.lag : 0;
    }

    graph_draft* draft_;
    nanoseconds longest_latency_;
    std::array<nanoseconds, kinds> usual_{};
};

inline rank_graph finish_graph(graph_draft draft, nanoseconds longest_latency) {
    lag_settler{draft, longest_latency}.settle();
    draft.graph.nodes.shrink_to_fit();
    draft.graph.part_labels.shrink_to_fit();
    draft.graph.part_times.shrink_to_fit();
    draft.graph.edges.shrink_to_fit();
    return std::move(draft.graph);
}

} // namespace runlens::detail
