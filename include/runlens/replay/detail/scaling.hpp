#pragma once

// What a set of changes makes of each part's time and of each edge. The graph itself stays as it
// is.

#include <runlens/replay/detail/graph.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace runlens::detail {

struct rank_scaling {
    std::vector<double> factors{};            ///< By label.
    std::vector<bool> skips_wait{};           ///< By label.
    std::vector<bool> stays_outside_graphs{}; ///< By label.
    /// Further factors, by step and label.
    boost::unordered_flat_map<std::pair<std::uint32_t, label_id>, double> step_factors{};
    /// Further factors by node, or none. Of the host's time they scale only the dispatching.
    std::vector<float> node_factors{};
    bool uses_graphs = false;
};

/// One for each of `job_graph::members`.
using job_scaling = std::vector<rank_scaling>;

inline job_scaling unchanged(job_graph const& job) {
    job_scaling scaling;
    for (auto const& graph : job.members) {
        scaling.push_back({std::vector<double>(graph.labels.size(), 1),
                           std::vector<bool>(graph.labels.size()),
                           std::vector<bool>(graph.labels.size())});
    }
    return scaling;
}

inline job_scaling without_profiler(job_graph const& job, job_scaling scaling) {
    for (std::size_t member = 0; member < job.members.size(); ++member) {
        auto const& labels = job.members[member].labels;
        for (std::size_t label = 0; label < labels.size(); ++label) {
            scaling[member].factors[label] *= static_cast<double>(labels[label].unprofiled_share);
        }
    }
    return scaling;
}

/// Whether a device event was fused into another.
inline bool is_gone(rank_scaling const& scaling, node_id node) {
    return !scaling.node_factors.empty() && scaling.node_factors[node] == 0;
}

inline nanoseconds time_outside_graphs(rank_graph const& graph, rank_scaling const& scaling,
                                       node_id node, std::size_t part) {
    auto const label = graph.part_labels[part];
    auto factor = scaling.factors[label];
    if (!scaling.step_factors.empty()) {
        auto const further = scaling.step_factors.find({graph.nodes[node].step, label});
        factor *= further == scaling.step_factors.end() ? 1 : further->second;
    }
    if (!scaling.node_factors.empty() &&
        (graph.labels[label].is_on_device || is_dispatching(graph.labels[label]))) {
        factor *= static_cast<double>(scaling.node_factors[node]);
    }
    auto const time = graph.part_times[part];
    // No part takes negative time, so this rounds as llround does, without the call.
    auto const scaled =
        std::min(static_cast<double>(greatest_time), static_cast<double>(time) * factor);
    return factor == 1
               ? time
               : static_cast<nanoseconds>(scaled + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

/// `part` must be one of `node`'s. Launching a graph costs no more than the work that it replaces.
inline nanoseconds time_of_part(rank_graph const& graph, rank_scaling const& scaling, node_id node,
                                std::size_t part) {
    auto const is_captured = [&](std::size_t one) {
        auto const label = graph.part_labels[one];
        return is_dispatching(graph.labels[label]) && !scaling.stays_outside_graphs[label];
    };
    if (!scaling.uses_graphs || graph.nodes[node].step == no_step || !is_captured(part)) {
        return time_outside_graphs(graph, scaling, node, part);
    }
    nanoseconds replaced = 0;
    if (graph.part_labels[part] == graph.graph_launch) {
        for (auto [one, last] = parts_of(graph, node); one < last; ++one) {
            replaced = later_by(
                replaced, is_captured(one) ? time_outside_graphs(graph, scaling, node, one) : 0);
        }
    }
    return std::min(replaced, graph.usual_launch);
}

inline bool skips_wait(rank_graph const& graph, rank_scaling const& scaling, node_id node) {
    auto const call = graph.nodes[node].waited_in;
    return call != no_label && scaling.skips_wait[call];
}

inline bool holds(edge const& into, bool wait_is_skipped) {
    return into.kind != edge_kind::dropped &&
           !(wait_is_skipped && into.kind == edge_kind::synchronization);
}

} // namespace runlens::detail
