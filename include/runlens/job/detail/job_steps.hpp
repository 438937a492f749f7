#pragma once

// From the ranks' steps to the job's.

#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/job/run_step.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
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

/// A window or an annotation leaves work out of the steps, which then have no parts.
inline std::vector<run_step> steps_of_job(std::vector<rank_summary> const& ranks,
                                          trace_scope const& scope) {
    bool const has_parts = !scope.window && scope.annotation.empty();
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
            if (auto const parts = mean_device_in(rank, own); parts && has_parts) {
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

/// The place in `summary.steps` of a step, if the summary lists it.
inline std::optional<std::size_t> place_of_step(trace_summary const& summary, step_key key) {
    auto const key_of = [](run_step const& step) { return step_key{step.capture, step.step}; };
    auto const found = std::ranges::lower_bound(summary.steps, key, {}, key_of);
    return found == summary.steps.end() || key_of(*found) != key
               ? std::nullopt
               : std::optional{static_cast<std::size_t>(found - summary.steps.begin())};
}

inline std::vector<run_step> whole_ones(std::vector<run_step> steps) {
    std::erase_if(steps, [](run_step const& step) { return step.cut_short; });
    return steps;
}

/// Every headline time and share is of this step.
inline run_step mean_step(std::vector<run_step> const& steps) {
    mean_time time;
    mean_parts parts;
    for (auto const& step : steps) {
        time.add(step.time_ns);
        if (step.parts) {
            parts.add(*step.parts);
        }
    }
    return {.time_ns = time.value(), .parts = parts.within(time.value())};
}

/// The time that findings are shares of, summed over devices. A rank whose step is shorter than the
/// job's is idle for the rest of it.
inline nanoseconds judged_time_of(trace_summary const& summary) {
    nanoseconds judged = 0;
    for (auto const& rank : summary.ranks) {
        judged = saturating_add(judged, rank.judged_ns);
        for (auto const& own : rank.steps) {
            auto const place = place_of_step(summary, {rank.capture, own.step});
            if (place && summary.steps[*place].parts && !summary.steps[*place].cut_short) {
                for (std::size_t device = 0; device < rank.devices.size(); ++device) {
                    judged = saturating_add(judged, summary.steps[*place].time_ns - own.time_ns);
                }
            }
        }
    }
    return judged;
}

} // namespace runlens::detail
