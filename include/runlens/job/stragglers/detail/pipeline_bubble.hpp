#pragma once

// What a stage does between its last transfer of one step and its first of the next. If it then has
// to wait for its input, that time lay in the pipeline's bubble and held nobody up.

#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace runlens::detail {

struct step_opening {
    double lead_time = 0;    ///< Before the step's first transfer, outside any call.
    bool then_waits = false; ///< That transfer is a receive whose data was not yet there.
    std::int64_t transfers = 0;
};

/// By step number.
inline std::map<std::int64_t, step_opening> step_openings(collective_log const& log) {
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

    std::map<std::int64_t, step_opening> openings;
    auto free_since =
        static_cast<double>(log.steps.empty() ? log.span.start : log.steps.front().host_start);
    double lead_time = 0;
    for (auto const& [call, pattern, shortest] : calls) {
        auto const start = static_cast<double>(call->start);
        lead_time += std::max(start - free_since, 0.0);
        free_since = std::max(free_since, start + static_cast<double>(call->duration));
        if (is_point_to_point(pattern)) {
            bool const waits =
                pattern == collective_pattern::receive && call->stalled / 2 > shortest;
            ++openings.try_emplace(call->position.step, step_opening{lead_time, waits})
                  .first->second.transfers;
            lead_time = 0;
        }
    }
    return openings;
}

/// The part of the lead time that is no micro-batch. The first stage has one in it: the forward
/// pass before its first send, and the backward pass after its last receive.
inline double time_outside_batches(step_opening const& opening, double work) {
    auto const batches = static_cast<double>(std::max<std::int64_t>(opening.transfers / 2, 1));
    return opening.then_waits ? opening.lead_time
                              : std::max(opening.lead_time - work / batches, 0.0);
}

} // namespace runlens::detail
