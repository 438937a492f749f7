#pragma once

// Takes from a replay what the rules of advice look at.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/replay/advice/advice_rule.hpp>
#include <runlens/replay/detail/job_replay.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

struct label_use {
    double calls = 0;
    double time = 0;
    double between_products = 0;
};

/// Follows a rank's kernels in order, to find unfused attention: a product, a softmax and a
/// product, with only a few light kernels between them. The softmax may be written out as an
/// exponential, a sum and a division. That of a loss is no attention.
class attention_spotter {
public:
    void add(rank_graph const& graph, label_id id, double time, std::vector<label_use>& uses) {
        constexpr std::size_t longest_run = 14;
        auto const category = graph.labels[id].category;
        auto const name = graph.names[graph.labels[id].name];
        if (category == kernel_category::matmul) {
            bool const is_attention =
                has_reduction_ ? has_exponential_ && has_division_ : has_softmax_;
            for (auto const& [inner, its_time] : run_) {
                uses[inner].between_products += is_attention ? its_time : 0;
            }
            *this = {};
            follows_product_ = true;
            return;
        }
        if (!follows_product_ || graph.labels[id].kind != path_kind::kernel) {
            return;
        }
        bool const is_softmax = category == kernel_category::normalization &&
                                contains_any_of(name, {"softmax", "SoftMax", "Softmax"});
        bool const is_light = is_softmax || category == kernel_category::elementwise ||
                              category == kernel_category::reduction;
        if (!is_light || run_.size() == longest_run ||
            contains_any_of(name, {"loss", "cross_entropy", "log_softmax", "LogSoftMax"})) {
            *this = {};
            return;
        }
        run_.emplace_back(id, time);
        has_softmax_ = has_softmax_ || is_softmax;
        has_exponential_ = has_exponential_ || contains(name, "exp_kernel");
        has_division_ = has_division_ || (has_exponential_ && contains(name, "DivFunctor"));
        has_reduction_ = has_reduction_ || category == kernel_category::reduction;
    }

private:
    std::vector<std::pair<label_id, double>> run_;
    bool follows_product_ = false;
    bool has_softmax_ = false;
    bool has_exponential_ = false;
    bool has_division_ = false;
    bool has_reduction_ = false;
};

/// By label, over the measured steps.
inline std::vector<label_use> label_uses(rank_graph const& graph, step_numbers const& measured) {
    std::vector<label_use> uses(graph.labels.size());
    attention_spotter spotter;
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        auto const step = graph.nodes[node].step;
        if (work_label_of(graph, node) != nullptr && step != no_step &&
            measured.contains(graph.steps[step].number)) {
            auto const part = graph.nodes[node].first_part;
            auto const time = static_cast<double>(graph.part_times[part]);
            uses[graph.part_labels[part]].calls += 1;
            uses[graph.part_labels[part]].time += time;
            spotter.add(graph, graph.part_labels[part], time, uses);
        }
    }
    return uses;
}

/// The path may know several kernels by one short name, and they share its time as they do their
/// own.
inline std::vector<kernel_use> kernel_uses(job_replay const& replay) {
    using key = std::pair<std::string_view, kernel_category>;
    std::map<key, kernel_use> all;
    std::map<key, std::string_view> name_on_path;
    std::map<std::string_view, double> time_by_name;
    auto const units = static_cast<double>(replay.measured.size() * replay.job.ranks().size());
    for (auto const& graph : replay.job.ranks()) {
        auto const uses = label_uses(graph, replay.measured);
        for (std::size_t id = 0; id < uses.size(); ++id) {
            if (auto const& label = graph.labels[id]; uses[id].calls > 0) {
                key const kernel{graph.names[label.name], label.category};
                auto& row =
                    all.try_emplace(kernel, kernel_use{std::string{kernel.first}, label.category})
                        .first->second;
                row.calls += uses[id].calls / units;
                row.time_ns += uses[id].time / units;
                row.between_products_ns += uses[id].between_products / units;
                name_on_path[kernel] = shown_name(replay.job, graph, label);
                time_by_name[name_on_path[kernel]] += uses[id].time / units;
            }
        }
    }
    std::map<std::string_view, double> critical_by_name;
    for (auto const& row : replay.unchanged.path) {
        if (row.kind == path_kind::kernel || row.kind == path_kind::copy ||
            row.kind == path_kind::transfer) {
            critical_by_name[row.name] += static_cast<double>(row.time_ns);
        }
    }
    for (auto& [kernel, row] : all) {
        auto const name = name_on_path[kernel];
        row.critical_ns = critical_by_name[name] * row.time_ns / std::max(time_by_name[name], 1.0);
    }
    return ranked_values(std::move(all), &kernel_use::time_ns);
}

/// The names of a rank's annotations that launch nothing and keep the host for long at a time.
inline std::set<std::string_view> chore_names(rank_graph const& graph) {
    constexpr nanoseconds shortest_chore = 250'000;
    std::vector<bool> launches(graph.labels.size());
    for (auto const& into : graph.edges) {
        if (into.kind == edge_kind::launch) {
            for (auto [first, part] = parts_of(graph, into.from.node); part-- > first;) {
                if (graph.part_labels[part] != graph.graph_launch) {
                    launches[graph.part_labels[part]] = true;
                    break;
                }
            }
        }
    }
    std::set<std::string_view> names;
    for (std::size_t part = 0; part < graph.part_times.size(); ++part) {
        auto const& label = graph.labels[graph.part_labels[part]];
        if (label.is_annotation && graph.part_times[part] >= shortest_chore) {
            names.insert(graph.names[label.name]);
        }
    }
    for (auto id = graph.labels.size(); id-- > 0;) {
        if (auto const& label = graph.labels[id]; launches[id]) {
            names.erase(graph.names[label.name]);
            if (label.outer != no_label) {
                launches[label.outer] = true;
            }
        }
    }
    return names;
}

inline std::vector<path_row> host_chores(job_replay const& replay) {
    std::map<std::int64_t, std::set<std::string_view>> names_by_rank;
    for (auto const& graph : replay.job.ranks()) {
        if (std::ranges::any_of(graph.labels, &work_label::is_on_device)) {
            names_by_rank[graph.rank] = chore_names(graph);
        }
    }
    std::map<std::string_view, path_row> chores;
    for (auto const& row : replay.unchanged.path) {
        if (row.kind == path_kind::host && names_by_rank[row.rank].contains(row.name)) {
            if (auto const [entry, is_new] = chores.try_emplace(row.name, row); !is_new) {
                entry->second.time_ns += row.time_ns;
                entry->second.share += row.share;
            }
        }
    }
    return ranked_values(std::move(chores), &path_row::time_ns);
}

inline advice_evidence gather_evidence(job_replay const& replay) {
    return {replay.summary, replay.unchanged.time, replay.unchanged.path, kernel_uses(replay),
            host_chores(replay)};
}

} // namespace runlens::detail
