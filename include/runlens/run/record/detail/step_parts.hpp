#pragma once

// What the devices did from the start of each step to its end. Unlike the work that a step
// launched, this always adds up to the step's time, which is what a comparison of step times needs.

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <vector>

namespace runlens::detail {

/// By step number: the mean over the devices. Empty without device events.
inline std::map<std::int64_t, time_parts> parts_of_steps(shared_indices const& shared) {
    auto const& steps = shared.timed_steps();
    std::vector<mean_parts> means(steps.size());
    for (auto const events : split_by_device(shared.events)) {
        auto const covered_by = [&](std::initializer_list<kernel_type> types) {
            std::vector<interval> spans;
            for (auto const& work : events) {
                if (std::ranges::find(types, shared.type_of(work.row)) != types.end()) {
                    spans.push_back(interval_at(shared.source, work.row));
                }
            }
            return coverage_index{std::move(spans)};
        };
        auto const computing = covered_by({kernel_type::computation});
        auto const in_kernels = covered_by({kernel_type::computation, kernel_type::communication});
        auto const busy =
            covered_by({kernel_type::computation, kernel_type::communication, kernel_type::memory});
        for (std::size_t i = 0; i < steps.size(); ++i) {
            auto const compute = computing.covered(steps[i].span);
            auto const kernels = in_kernels.covered(steps[i].span);
            means[i].add({compute, kernels - compute, busy.covered(steps[i].span) - kernels});
        }
    }
    std::map<std::int64_t, time_parts> by_number;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (auto const parts = means[i].within(length(steps[i].span))) {
            by_number[shared.steps.ranges()[i].number] = *parts;
        }
    }
    return by_number;
}

} // namespace runlens::detail
