#pragma once

// What the devices did while the host was in each step. Unlike the work that a step launched, this
// always adds up to the step's time, which is what a comparison of step times needs.

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/analysis/trace_context.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

struct step_window {
    std::int64_t step;
    interval span;
    std::optional<time_parts> parts{}; ///< The mean over the devices, if there are any.
    std::optional<nanoseconds> collective_wait{};
};

/// By start.
inline std::vector<step_window> step_windows(shared_indices const& shared) {
    auto const& steps = shared.steps.ranges();
    std::vector<mean_parts> means(steps.size());
    for (auto const events : split_by_device(shared.events)) {
        auto const covered_by = [&](kernel_type last_type) {
            std::vector<interval> spans;
            for (auto const& work : events) {
                if (shared.type_of(work.row) <= last_type) {
                    spans.push_back(interval_at(shared.source, work.row));
                }
            }
            return coverage_index{std::move(spans)};
        };
        auto const computing = covered_by(kernel_type::computation);
        auto const in_kernels = covered_by(kernel_type::communication);
        auto const busy = covered_by(kernel_type::memory);
        for (std::size_t i = 0; i < steps.size(); ++i) {
            auto const compute = computing.covered(steps[i].span);
            auto const kernels = in_kernels.covered(steps[i].span);
            means[i].add({compute, kernels - compute, busy.covered(steps[i].span) - kernels});
        }
    }
    std::vector<step_window> windows;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        windows.push_back({steps[i].number, steps[i].span, means[i].within(length(steps[i].span))});
    }
    return windows;
}

} // namespace runlens::detail
