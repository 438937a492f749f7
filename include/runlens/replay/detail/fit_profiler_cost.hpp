#pragma once

// Fits the profiler's estimated cost to a step that was timed with the profiler off.

#include <runlens/replay/detail/replayed_job.hpp>
#include <runlens/replay/detail/step_predictor.hpp>

#include <cmath>

namespace runlens::detail {

/// The estimate says where the cost lies, and the measurement how much there is: each range keeps
/// its estimated share of its time, raised to one power. A step that waits for the device says
/// nothing of the host, and the estimate then stands.
inline void fit_profiler_cost(job_replay& replay, nanoseconds measured) {
    constexpr double greatest_power = 16;
    constexpr int halvings = 10;
    auto const scaling_at = [&](double power) {
        auto scaling = without_profiler(replay.job, unchanged(replay.job));
        for (auto& member : scaling) {
            for (auto& factor : member.factors) {
                factor = std::pow(factor, power);
            }
        }
        return scaling;
    };
    step_predictor const predictor{replay};
    auto const step_at = [&](double power) { return predictor.step_time(scaling_at(power)); };
    auto const estimated = step_at(1);
    if (2 * (estimated - step_at(greatest_power)) < estimated - measured ||
        step_at(0) == step_at(greatest_power)) {
        return;
    }
    double low = 0;
    double high = greatest_power;
    for (int i = 0; i < halvings; ++i) {
        auto const middle = (low + high) / 2;
        (step_at(middle) > measured ? low : high) = middle;
    }
    for (auto& member : replay.job.members) {
        for (auto& label : member.labels) {
            label.unprofiled_share = std::pow(label.unprofiled_share, static_cast<float>(low));
        }
    }
}

} // namespace runlens::detail
