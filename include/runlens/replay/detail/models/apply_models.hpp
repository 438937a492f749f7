#pragma once

// Runs the models of operators over a rank, for the changes that have one.

#include <runlens/replay/change.hpp>
#include <runlens/replay/detail/models/fusion_models.hpp>
#include <runlens/replay/detail/models/kernel_list.hpp>
#include <runlens/replay/detail/models/roofline_models.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace runlens::detail {

constexpr bool is_modelled(job_change_kind kind) {
    return kind >= job_change_kind::batch;
}

/// Those of the device that one of the changes moves the job to; else nothing.
inline std::optional<device_peaks> peaks_of_new_device(std::span<job_change const> changes) {
    auto const found = std::ranges::find(changes, job_change_kind::device, &job_change::kind);
    return found == changes.end() ? std::nullopt : std::optional{peaks_of({.name = found->text})};
}

/// `edit` must be modelled, and usable. `peaks` tell how formats compare where the job is to run.
inline void apply_model(rank_graph const& graph, job_change const& edit, device_peaks const& peaks,
                        kernel_list& kernels) {
    switch (edit.kind) {
    case job_change_kind::batch:
        return scale_batch(kernels, edit.factor);
    case job_change_kind::attention:
        return fuse_attention(kernels);
    case job_change_kind::optimizer:
        return fuse_optimizer(kernels);
    case job_change_kind::compile:
        return compile_model(kernels);
    case job_change_kind::precision:
        if (auto const format = enum_from_name<number_format>(edit.text);
            format && format != number_format::tf32) {
            return autocast(kernels, *format, peaks);
        }
        return allow_tf32(kernels, peaks);
    default:
        return move_to_device(kernels, graph.peaks, peaks_of({.name = edit.text}));
    }
}

/// Models build on one another in the order of their kinds, whatever the order of `changes`.
inline void apply_models(rank_graph const& graph, std::span<job_change const> changes,
                         rank_scaling& scaling) {
    std::vector<job_change> modelled;
    for (auto const& edit : changes) {
        bool const is_again =
            edit.kind != job_change_kind::batch && std::ranges::count(modelled, edit) > 0;
        if (is_modelled(edit.kind) && !is_again) {
            modelled.push_back(edit);
        }
    }
    if (modelled.empty()) {
        return;
    }
    std::stable_sort(modelled.begin(), modelled.end(),
                     [](auto const& a, auto const& b) { return a.kind < b.kind; });
    auto const peaks = peaks_of_new_device(changes).value_or(graph.relative_peaks);
    auto kernels = list_kernels(graph);
    for (auto const& edit : modelled) {
        apply_model(graph, edit, peaks, kernels);
        for (std::size_t id = 0; id < graph.labels.size(); ++id) {
            bool const loads_more = edit.kind == job_change_kind::batch &&
                                    graph.labels[id].kind == path_kind::data_loader;
            scaling.factors[id] *= loads_more ? edit.factor : 1;
        }
    }
    scale_by_kernels(graph, kernels, scaling);
}

} // namespace runlens::detail
