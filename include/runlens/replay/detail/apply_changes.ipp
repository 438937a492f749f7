#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/replay/detail/apply_changes.hpp>
#include <runlens/replay/detail/change_checks.hpp>
#include <runlens/replay/detail/models/apply_models.hpp>
#include <runlens/replay/detail/models/obstacles.hpp>
#include <runlens/replay/detail/nearest_names.hpp>
#include <runlens/replay/detail/typical_rank.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace runlens::detail {

inline bool is_host_work(work_label const& label) {
    return label.kind == path_kind::host || label.kind == path_kind::data_loader;
}

inline kernel_category category_named(job_change const& edit) {
    auto const name = to_lower(edit.text);
    if (is_any_of(name, {"product", "normalisation"})) {
        return name == "product" ? kernel_category::matmul : kernel_category::normalization;
    }
    if (auto const category = enum_from_name<kernel_category>(name)) {
        return *category;
    }
    std::vector<std::string_view> names;
    for (auto const& entry : enumerators<kernel_category>) {
        names.push_back(entry.second);
    }
    refuse_change(to_string(edit),
                  "the categories are " + joined(names) + did_you_mean(name, names));
}

/// By label. Bytes, since a trace with stacks has very many labels, and bits are slow to set.
using label_flags = std::vector<std::uint8_t>;

/// Whether a synchronising wait lies in it.
inline label_flags labels_that_wait(rank_graph const& graph) {
    label_flags waits(graph.labels.size());
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        auto const call = graph.nodes[node].waited_in;
        if (call != no_label && (graph.labels[call].is_synchronizing ||
                                 std::ranges::count(edges_of(graph, node),
                                                    edge_kind::synchronization, &edge::kind) > 0)) {
            waits[call] = 1;
        }
    }
    return waits;
}

/// Whether the change could be about it, whatever its text.
inline label_flags labels_in_reach(rank_graph const& graph, job_change_kind kind) {
    if (kind == job_change_kind::no_sync) {
        return labels_that_wait(graph);
    }
    label_flags reached(graph.labels.size());
    std::ranges::transform(graph.labels, reached.begin(), [kind](work_label const& label) {
        return kind == job_change_kind::communication
                   ? label.kind == path_kind::transfer
                   : is_host_work(label) == (kind == job_change_kind::host);
    });
    return reached;
}

/// A range's name holds for all that is inside it.
inline std::vector<label_id> labels_matching(rank_graph const& graph, job_change const& edit) {
    std::vector<std::uint8_t> is_named(graph.names.size());
    for (symbol name = 0; name < graph.names.size(); ++name) {
        is_named[name] = contains(graph.names[name], edit.text) ? 1 : 0;
    }
    bool const by_category = edit.kind == job_change_kind::category;
    auto const category = by_category ? category_named(edit) : kernel_category::other;
    auto const reached = labels_in_reach(graph, edit.kind);
    label_flags is_meant(graph.labels.size());
    std::vector<label_id> matches;
    for (label_id id = 0; id < graph.labels.size(); ++id) {
        auto const& label = graph.labels[id];
        if (by_category ? label.category == category
                        : is_named[label.name] != 0 ||
                              (label.is_on_device && is_named[label.short_name] != 0) ||
                              (label.outer != no_label && is_meant[label.outer] != 0)) {
            is_meant[id] = 1;
            if (reached[id] != 0) {
                matches.push_back(id);
            }
        }
    }
    return matches;
}

/// The names that a change of this kind could have matched, with the time in each.
inline std::map<std::string_view, nanoseconds> names_in_reach(job_graph const& job,
                                                              job_change_kind kind) {
    std::map<std::string_view, nanoseconds> names;
    for (auto const& graph : job.ranks()) {
        auto reached = labels_in_reach(graph, kind);
        std::vector<nanoseconds> times(graph.labels.size());
        for (std::size_t part = 0; part < graph.part_times.size(); ++part) {
            auto& time = times[graph.part_labels[part]];
            time = later_by(time, graph.part_times[part]);
        }
        for (auto id = graph.labels.size(); id-- > 0;) {
            auto const& label = graph.labels[id];
            if (reached[id] == 0 || id == graph.graph_launch) {
                continue;
            }
            auto& total =
                names[kind == job_change_kind::category
                          ? enum_name(label.category).value_or("")
                          : graph.names[label.is_on_device ? label.short_name : label.name]];
            total = later_by(total, times[id]);
            if (label.outer != no_label) {
                reached[label.outer] = 1;
                times[label.outer] = later_by(times[label.outer], times[id]);
            }
        }
    }
    return names;
}

[[noreturn]] inline void refuse_unmatched(job_graph const& job, job_change const& edit) {
    static std::map<job_change_kind, std::string_view> const subjects{
        {job_change_kind::kernel, "device event"},
        {job_change_kind::host, "host range"},
        {job_change_kind::category, "device event"},
        {job_change_kind::communication, "transfer"},
        {job_change_kind::no_sync, "range with a synchronising call"}};
    auto const names = nearest_names(edit.text, names_in_reach(job, edit.kind));
    auto const subject = subjects.at(edit.kind);
    refuse_change(to_string(edit), names.empty()
                                       ? fmt::format("the job has no {}", subject)
                                       : fmt::format("it matches no {}; the nearest are:\n  {}",
                                                     subject, joined(names, "\n  ")));
}

inline void apply_to_labels(job_graph const& job, job_change const& edit, job_scaling& scaling) {
    if (!is_usable_factor(edit.factor)) {
        refuse_change(to_string(edit), factor_advice);
    }
    bool has_match = false;
    for (std::size_t member = 0; member < job.ranks().size(); ++member) {
        for (auto const label : labels_matching(job.members[member], edit)) {
            if (edit.kind == job_change_kind::no_sync) {
                scaling[member].skips_wait[label] = true;
            } else if (edit.kind == job_change_kind::host && edit.factor == 1) {
                scaling[member].stays_outside_graphs[label] = true;
            } else {
                scaling[member].factors[label] *= edit.factor;
            }
            has_match = true;
        }
    }
    if (!has_match) {
        refuse_unmatched(job, edit);
    }
}

inline void apply_typical_rank(job_graph const& job, job_change const& edit, job_scaling& scaling) {
    auto const ranks = job.ranks();
    auto const found = std::ranges::find(ranks, edit.rank, &rank_graph::rank);
    if (ranks.size() == 1) {
        refuse_change(to_string(edit), "it takes the traces of other ranks too");
    }
    if (found == ranks.end()) {
        refuse_change(to_string(edit),
                      fmt::format("no trace has that rank; there are {}, from {} to {}",
                                  ranks.size(), ranks.front().rank, ranks.back().rank));
    }
    auto const member = static_cast<std::size_t>(found - ranks.begin());
    make_typical(job, member, scaling[member]);
}

inline bool launches_device_work(rank_graph const& graph) {
    return std::ranges::any_of(graph.labels, &work_label::is_on_device) &&
           std::ranges::find(graph.edges, edge_kind::launch, &edge::kind) != graph.edges.end();
}

inline void apply_graphs(job_graph const& job, job_scaling& scaling) {
    if (std::ranges::none_of(job.ranks(), launches_device_work)) {
        refuse_change("graphs", "the job launches no device work");
    }
    for (std::size_t member = 0; member < job.ranks().size(); ++member) {
        scaling[member].uses_graphs = launches_device_work(job.members[member]);
    }
}

inline void require_well_formed(job_change const& edit) {
    if (edit.kind == job_change_kind::precision &&
        !is_any_of(edit.text, {"bf16", "fp16", "tf32"})) {
        refuse_change(to_string(edit), "expected precision=bf16, fp16 or tf32");
    }
    if (edit.kind == job_change_kind::batch &&
        !(is_usable_factor(edit.factor) && edit.factor > 0)) {
        refuse_change(to_string(edit), "expected a factor above 0, and up to a million");
    }
    if (edit.kind == job_change_kind::device && !peaks_of({.name = edit.text}).bandwidth) {
        refuse_change(to_string(edit), "no GPU of that name is listed; try one such as A100-80GB, "
                                       "H100, H100-PCIe, B200, RTX-4090 or MI300X");
    }
}

inline void require_one_choice(std::span<job_change const> changes, job_change_kind kind) {
    auto const first = std::ranges::find(changes, kind, &job_change::kind);
    for (auto const& edit : changes) {
        if (edit.kind == kind && edit.text != first->text) {
            refuse_change(to_string(edit), "it cannot be joined with " + to_string(*first));
        }
    }
}

RUNLENS_INLINE std::optional<std::string> obstacle_to(job_graph const& job,
                                                      std::span<job_change const> changes) {
    std::ranges::for_each(changes, require_well_formed);
    require_one_choice(changes, job_change_kind::device);
    require_one_choice(changes, job_change_kind::precision);
    auto const new_device = peaks_of_new_device(changes);
    for (auto const& edit : changes) {
        for (auto const& graph : job.ranks()) {
            if (auto found = is_modelled(edit.kind) ? obstacle_in_rank(graph, edit, new_device)
                                                    : std::nullopt) {
                return found;
            }
        }
    }
    return std::nullopt;
}

RUNLENS_INLINE bool has_effect(job_graph const& job, job_change const& edit) {
    auto const ranks = job.ranks();
    if (edit.kind == job_change_kind::rank) {
        return ranks.size() > 1 && std::ranges::count(ranks, edit.rank, &rank_graph::rank) > 0;
    }
    return std::ranges::any_of(ranks, [&](rank_graph const& graph) {
        if (edit.kind == job_change_kind::graphs) {
            return launches_device_work(graph);
        }
        if (is_modelled(edit.kind)) {
            auto kernels = list_kernels(graph);
            apply_model(graph, edit, graph.relative_peaks, kernels);
            return std::ranges::any_of(kernels, [&](modelled_kernel const& kernel) {
                auto const recorded = graph.part_times[graph.nodes[kernel.node].first_part];
                return kernel.launches != 1 || kernel.format != kernel.label->format ||
                       kernel.time != static_cast<double>(recorded);
            });
        }
        return !labels_matching(graph, edit).empty();
    });
}

RUNLENS_INLINE job_scaling apply_changes(job_graph const& job,
                                         std::span<job_change const> changes) {
    auto scaling = unchanged(job);
    for (auto const& edit : changes) {
        if (edit.kind == job_change_kind::rank) {
            apply_typical_rank(job, edit, scaling);
        } else if (edit.kind == job_change_kind::graphs) {
            apply_graphs(job, scaling);
        } else if (!is_modelled(edit.kind)) {
            apply_to_labels(job, edit, scaling);
        }
    }
    for (std::size_t member = 0; member < job.ranks().size(); ++member) {
        apply_models(job.members[member], changes, scaling[member]);
    }
    return scaling;
}

} // namespace runlens::detail
