#pragma once

// From the ranks' steps to the job's.

#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/job/run_step.hpp>
#include <runlens/job/trace_summary.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

using step_key = std::pair<std::int64_t, std::int64_t>; ///< A capture, and a step's number.

/// The busy parts of the rank's mean device. Nothing without device events.
inline std::optional<time_parts> mean_device_in(rank_summary const& rank,
                                                step_breakdown const& step) {
    auto const devices = std::ssize(rank.devices);
    if (devices == 0) {
        return std::nullopt;
    }
    return time_parts{step.compute_ns / devices, step.exposed_communication_ns / devices,
                      step.exposed_memory_ns / devices};
}

inline std::vector<run_step> steps_of_job(std::vector<rank_summary> const& ranks) {
    std::map<step_key, std::pair<run_step, mean_parts>> by_key;
    for (auto const& rank : ranks) {
        for (auto const& own : rank.steps) {
            auto& [step, mean] = by_key[{rank.capture, own.step}];
            step = {.capture = rank.capture,
                    .step = own.step,
                    .time_ns = std::max(step.time_ns, own.time_ns),
                    .host_ns = std::max(step.host_ns, own.host_ns),
                    .cut_short = step.cut_short || own.cut_short,
                    .phase = own.phase,
                    .batch_size = own.batch_size,
                    .tokens = own.tokens};
            if (auto const parts = mean_device_in(rank, own)) {
                mean.add(*parts);
            }
        }
    }
    std::vector<run_step> steps;
    for (auto const& [key, entry] : by_key) {
        steps.emplace_back(entry.first).parts = entry.second.within(entry.first.time_ns);
    }
    return steps;
}

} // namespace runlens::detail
