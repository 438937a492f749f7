#pragma once

// Takes from a replay what the rules of advice look at.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/replay/advice/advice_rule.hpp>
#include <runlens/replay/advice/detail/step_split.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/models/fusion_models.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace runlens::detail {

/// By label, in total over the measured steps. Only the figures are filled in.
inline std::vector<kernel_use> label_uses(rank_graph const& graph, step_numbers const& measured) {
    std::vector<kernel_use> uses(graph.labels.size());
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        if (work_label_of(graph, node) != nullptr && is_in_measured_step(graph, node, measured)) {
            auto const part = graph.nodes[node].first_part;
            uses[graph.part_labels[part]].calls += 1;
            uses[graph.part_labels[part]].time_ns += static_cast<double>(graph.part_times[part]);
        }
    }
    auto kernels = list_kernels(graph);
    for_each_unfused_attention(kernels, [&](kernel_run const& run) {
        for (auto const* const kernel : run) {
            uses[kernel->label_number].between_products_ns +=
                is_in_measured_step(graph, kernel->node, measured) ? kernel->time : 0;
        }
    });
    return uses;
}

inline std::vector<kernel_use> kernel_uses(job_replay const& replay,
                                           std::vector<path_part> const& parts) {
    std::map<std::tuple<std::string_view, kernel_category, bool, std::optional<number_format>,
                        std::string_view>,
             kernel_use>
        all;
    auto const row_of = [&](rank_graph const& graph, std::size_t id) -> kernel_use& {
        auto const& label = graph.labels[id];
        auto const [entry, is_new] =
            all.try_emplace({graph.names[label.name], label.category, label.updates_weights,
                             label.format, graph.names[label.launcher]});
        if (is_new) {
            entry->second = {.name = std::string{graph.names[label.name]},
                             .category = label.category,
                             .updates_weights = label.updates_weights,
                             .format = label.format,
                             .launcher = std::string{graph.names[label.launcher]}};
        }
        return entry->second;
    };
    auto const steps = static_cast<double>(replay.measured.size());
    auto const units = steps * static_cast<double>(replay.job.ranks().size());
    for (auto const& graph : replay.job.ranks()) {
        auto const uses = label_uses(graph, replay.measured);
        for (std::size_t id = 0; id < uses.size(); ++id) {
            if (uses[id].calls > 0) {
                auto& row = row_of(graph, id);
                row.calls += uses[id].calls / units;
                row.time_ns += uses[id].time_ns / units;
                row.between_products_ns += uses[id].between_products_ns / units;
            }
        }
    }
    for (auto const& part : parts) {
        for (auto const& [at, time] : part.labels) {
            if (part.kind != path_kind::host && part.kind != path_kind::data_loader) {
                row_of(replay.job.members[at.first], at.second).critical_ns += time / steps;
            }
        }
    }
    return ranked_values(std::move(all), &kernel_use::time_ns);
}

/// In one step of one rank.
inline double count_launches(job_replay const& replay) {
    double launches = 0;
    for (auto const& graph : replay.job.ranks()) {
        std::vector<bool> does_launch(graph.nodes.size());
        for (auto const& into : graph.edges) {
            if (into.kind == edge_kind::launch &&
                is_in_measured_step(graph, into.from.node, replay.measured)) {
                does_launch[into.from.node] = true;
            }
        }
        launches += static_cast<double>(std::count(does_launch.begin(), does_launch.end(), true));
    }
    return launches / static_cast<double>(replay.measured.size() * replay.job.ranks().size());
}

/// The job with no profiler.
struct unprofiled_job {
    advice_evidence evidence;
    std::vector<path_part> parts{};
};

inline unprofiled_job gather_evidence(job_replay const& replay, nanoseconds step) {
    constexpr double least_chore_share = 0.005;
    auto const& job = replay.job;
    schedule const times{job, without_profiler(job, unchanged(job))};
    step_splitter const splitter{job};
    auto parts = splitter.split(times, replay.measured, step);
    advice_evidence evidence{.summary = replay.summary,
                             .step_ns = step,
                             .path = measure_path(times, replay.measured, step),
                             .kernels = kernel_uses(replay, parts),
                             .launches = count_launches(replay),
                             .peaks = job.members.front().relative_peaks,
                             .predates_matrix_units = job.members.front().predates_matrix_units};
    for (auto const& part : parts) {
        auto const time = std::llround(part.time);
        evidence.launching_ns += part.use == host_use::launching ? time : 0;
        evidence.untraced_pauses_ns += part.use == host_use::untraced_pause ? time : 0;
        if (part.use == host_use::chore &&
            part.time > least_chore_share * static_cast<double>(step)) {
            evidence.host_chores.push_back(splitter.describe_chore(part));
        }
    }
    for (auto const& member : job.members) {
        for (auto const& label : member.labels) {
            if (label.kind == path_kind::data_loader) {
                evidence.loader_ranges.emplace(member.names[label.name]);
            }
        }
    }
    return {std::move(evidence), std::move(parts)};
}

} // namespace runlens::detail
