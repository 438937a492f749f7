#pragma once

// A rank's device events as the models of operators see them, and the way back into a scaling.

#include <runlens/analysis/detail/coefficients.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/scaling.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A kernel or a copy. A model changes the last four fields.
struct modelled_kernel {
    node_id node = 0;
    label_id label_number = 0;
    work_label const* label = nullptr;
    std::string_view name{};
    double time = 0;
    double launches = 1; ///< None once it is fused into another; more if it needs casts.
    std::optional<number_format> format{};
    bool is_fused = false;
};

using kernel_list = std::vector<modelled_kernel>;

/// By device and start. Collectives are left out.
inline kernel_list list_kernels(rank_graph const& graph) {
    kernel_list kernels;
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        if (auto const* const label = work_label_of(graph, node);
            label != nullptr && label->kind != path_kind::transfer) {
            auto const part = graph.nodes[node].first_part;
            kernels.push_back({.node = node,
                               .label_number = graph.part_labels[part],
                               .label = label,
                               .name = graph.names[label->name],
                               .time = static_cast<double>(graph.part_times[part]),
                               .format = label->format});
        }
    }
    return kernels;
}

inline bool computes(modelled_kernel const& kernel) {
    return kernel.label->kind == path_kind::kernel && kernel.launches > 0;
}

/// The time of such work is that of moving its tensors.
constexpr bool is_light_work(kernel_category category) {
    return category == kernel_category::elementwise || category == kernel_category::reduction ||
           category == kernel_category::normalization || category == kernel_category::indexing;
}

/// Scales what the kernel does, but not the time that any kernel takes.
inline void scale_work(modelled_kernel& kernel, double factor) {
    auto const fixed = std::min(kernel.time, coefficients::shortest_kernel);
    kernel.time = fixed + (kernel.time - fixed) * factor;
}

inline void remove_kernel(modelled_kernel& kernel) {
    kernel.time = 0;
    kernel.launches = 0;
}

inline nanoseconds dispatching_time(rank_graph const& graph, node_id node) {
    nanoseconds time = 0;
    for (auto [part, last] = parts_of(graph, node); part < last; ++part) {
        time = later_by(time, is_dispatching(graph.labels[graph.part_labels[part]])
                                  ? graph.part_times[part]
                                  : 0);
    }
    return time;
}

/// A launch costs the host the time since the launch before, unless that is so long that the host
/// was doing something else. A further one costs the median. The kernels of a graph cost nothing.
inline void scale_by_kernels(rank_graph const& graph, kernel_list const& kernels,
                             rank_scaling& scaling) {
    constexpr double longest_in_medians = 10;
    constexpr double longest_launch = 500'000;
    std::vector<int> handed_over(graph.nodes.size());
    std::vector<nanoseconds> launch_times;
    std::vector<std::pair<std::optional<node_id>, nanoseconds>> launches; // One for each kernel.
    launches.reserve(kernels.size());
    for (auto const& kernel : kernels) {
        auto const launch = launch_of(graph, kernel.node);
        bool const is_first = launch && ++handed_over[*launch] == 1;
        launches.emplace_back(launch, is_first ? dispatching_time(graph, *launch) : 0);
        if (is_first) {
            launch_times.push_back(launches.back().second);
        }
    }
    auto const usual =
        std::min(static_cast<double>(median_time(std::move(launch_times), 0)), longest_launch);
    scaling.node_factors.assign(graph.nodes.size(), 1);
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        auto const& kernel = kernels[i];
        auto const recorded = graph.part_times[graph.nodes[kernel.node].first_part];
        if (recorded > 0) {
            scaling.node_factors[kernel.node] =
                static_cast<float>(kernel.time / static_cast<double>(recorded));
        }
        auto const [launch, launch_time] = launches[i];
        if (!launch || handed_over[*launch] > 1) {
            continue;
        }
        if (auto const own = static_cast<double>(launch_time); own > 0) {
            auto const added = kernel.launches == 0
                                   ? -std::min({own, longest_in_medians * usual, longest_launch})
                                   : (kernel.launches - 1) * usual;
            scaling.node_factors[*launch] = static_cast<float>(1 + added / own);
        }
    }
}

} // namespace runlens::detail
