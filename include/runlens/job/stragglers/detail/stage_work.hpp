#pragma once

// How much work of its own each stage of a pipeline has in a step.
//
// What a stage does before its first transfer of a step may lie in the pipeline's bubble: if the
// stage then has to wait for its input, that work held nobody up, and does not count.

#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <vector>

namespace runlens::detail {

/// One stage in one step. Times are nanoseconds.
struct stage_work {
    double work = 0;
    double lead_time = 0;    ///< Before the step's first transfer, outside any call.
    bool then_waits = false; ///< That transfer is a receive whose data was not yet there.
    std::int64_t transfers = 0;
};

/// By number, for the steps that were recorded whole.
inline std::map<std::int64_t, stage_work> work_by_step(collective_log const& log) {
    struct ordered_call {
        collective_call const* call;
        collective_pattern pattern;
        nanoseconds shortest; ///< Of its series, and so about the time of the transfer itself.
    };
    std::vector<ordered_call> calls;
    for (auto const& series : log.series) {
        auto const shortest =
            std::ranges::min_element(series.calls, {}, &collective_call::duration);
        for (auto const& call : series.calls) {
            calls.push_back({&call, series.pattern, shortest->duration});
        }
    }
    std::ranges::sort(calls, {}, [](ordered_call const& one) { return one.call->start; });

    std::map<std::int64_t, stage_work> steps;
    for (auto const& step : log.steps) {
        steps[step.number].work = static_cast<double>(step.work);
    }
    auto free_since =
        static_cast<double>(log.steps.empty() ? log.span.start : log.steps.front().host_start);
    double lead_time = 0;
    for (auto const& [call, pattern, shortest] : calls) {
        auto const start = static_cast<double>(call->start);
        lead_time += std::max(start - free_since, 0.0);
        free_since = std::max(free_since, start + static_cast<double>(call->duration));
        if (!is_point_to_point(pattern)) {
            continue;
        }
        if (auto const step = steps.find(call->position.step);
            step != steps.end() && step->second.transfers++ == 0) {
            step->second.lead_time = lead_time;
            step->second.then_waits =
                pattern == collective_pattern::receive && call->stalled / 2 > shortest;
        }
        lead_time = 0;
    }
    return steps;
}

/// The part of the lead time that is no micro-batch. The first stage has one in it: the forward
/// pass before its first send, and the backward pass after its last receive.
inline double time_outside_batches(stage_work const& step) {
    auto const batches = static_cast<double>(std::max<std::int64_t>(step.transfers / 2, 1));
    return step.then_waits ? step.lead_time : std::max(step.lead_time - step.work / batches, 0.0);
}

/// What every stage does between its batches, such as the optimizer, stays in all. What one does
/// beyond that while it would be waiting anyway is taken out.
inline void discount_hidden_work(std::map<std::size_t, stage_work>& by_member) {
    double common = std::numeric_limits<double>::infinity();
    for (auto const& [member, step] : by_member) {
        common = std::min(common, time_outside_batches(step));
    }
    for (auto& [member, step] : by_member) {
        step.work -= step.then_waits ? std::min(step.lead_time - common, step.work) : 0;
    }
}

} // namespace runlens::detail
