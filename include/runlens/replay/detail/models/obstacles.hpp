#pragma once

// Why a trace does not tell what a modelled change would do.

#include <runlens/analysis/detail/coefficients.hpp>
#include <runlens/analysis/detail/peaks_in_use.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/replay_wording.hpp>
#include <runlens/trace/detail/kernel_traits.hpp>

#include <algorithm>
#include <optional>
#include <string>

namespace runlens::detail {

/// Of a rank's computation, the time that the models cannot see into.
struct opaque_time {
    double all = 0;
    double in_graphs = 0;
    double of_no_category = 0;
    double of_no_format = 0;
    double in_short_kernels = 0;
};

inline opaque_time find_opaque_time(rank_graph const& graph) {
    opaque_time found;
    auto const times = time_by_label(graph);
    for (std::size_t id = 0; id < times.size(); ++id) {
        if (auto const& label = graph.labels[id]; label.kind == path_kind::kernel) {
            found.all += times[id];
            found.in_graphs += is_whole_graph(graph.names[label.name]) ? times[id] : 0;
            found.of_no_category += label.category == kernel_category::other ? times[id] : 0;
            found.of_no_format += is_matrix_work(label.category) && !label.format ? times[id] : 0;
        }
    }
    for (std::size_t part = 0; part < graph.part_times.size(); ++part) {
        auto const time = static_cast<double>(graph.part_times[part]);
        bool const is_short = graph.labels[graph.part_labels[part]].kind == path_kind::kernel &&
                              time < coefficients::shortest_on_roofline;
        found.in_short_kernels += is_short ? time : 0;
    }
    return found;
}

inline std::optional<std::string>
obstacle_in_device(rank_graph const& graph, job_change const& edit,
                   std::optional<device_peaks> const& new_device) {
    bool const moves = edit.kind == job_change_kind::device;
    auto const peaks = moves ? graph.peaks : new_device.value_or(graph.relative_peaks);
    if ((moves || !graph.predates_matrix_units) && !(peaks.bandwidth && peaks.fp32)) {
        return replay_wording::no_peaks;
    }
    return moves || peak_for(peaks, enum_from_name<number_format>(edit.text))
               ? std::nullopt
               : std::optional{replay_wording::format_missing(edit.text)};
}

/// `edit` must be one that is modelled.
inline std::optional<std::string> obstacle_in_rank(rank_graph const& graph, job_change const& edit,
                                                   std::optional<device_peaks> const& new_device) {
    constexpr double most_of_no_format = 0.1;
    auto const opaque = find_opaque_time(graph);
    if (opaque.all == 0) {
        return replay_wording::no_kernels;
    }
    if (2 * opaque.in_graphs > opaque.all) {
        return replay_wording::kernels_in_graphs;
    }
    if (2 * opaque.of_no_category > opaque.all) {
        return replay_wording::kernels_of_no_kind;
    }
    if (edit.kind == job_change_kind::device && 2 * opaque.in_short_kernels > opaque.all) {
        return replay_wording::kernels_too_short;
    }
    if (edit.kind == job_change_kind::batch && graph.serves) {
        return replay_wording::batch_of_a_server;
    }
    if (edit.kind == job_change_kind::optimizer &&
        std::ranges::any_of(graph.labels, [&](work_label const& label) {
            return label.updates_weights && lacks_fused_form(graph.names[label.launcher]);
        })) {
        return replay_wording::no_fused_form;
    }
    if (edit.kind != job_change_kind::precision && edit.kind != job_change_kind::device) {
        return std::nullopt;
    }
    if (opaque.of_no_format > most_of_no_format * opaque.all) {
        return replay_wording::no_formats;
    }
    return obstacle_in_device(graph, edit, new_device);
}

} // namespace runlens::detail
