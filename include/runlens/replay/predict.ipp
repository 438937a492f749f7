#pragma once

#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/detail/apply_changes.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/reason_to_decline.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/predict.hpp>

#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE prediction predict(replay_graph const& graph,
                                  std::vector<job_change> const& changes) {
    auto const& replay = graph.internal();
    auto const& before = replay.unchanged;
    auto after = before;
    if (!changes.empty()) {
        detail::schedule const times{replay.job, detail::apply_changes(replay.job, changes)};
        after = detail::measure_steps(times, detail::runs_of_steps(times, replay.measured),
                                      std::ssize(replay.measured));
    }
    prediction result{.steps = std::ssize(replay.measured),
                      .recorded_ns = replay.recorded,
                      .replayed_ns = before.time,
                      .unexplained_ns =
                          std::llround(before.unexplained_share * static_cast<double>(before.time)),
                      .declined = detail::reason_to_decline(replay, after),
                      .before = before.parts,
                      .limits = before.path,
                      .caveats = replay.caveats,
                      .diagnostics = replay.summary.diagnostics};
    for (auto const& edit : changes) {
        result.changes.push_back(to_string(edit));
    }
    if (!result.declined) {
        result.predicted_ns = after.time;
        result.gain_ns = before.time - after.time;
        result.after = after.parts;
        result.limits = std::move(after.path);
    }
    return result;
}

} // namespace runlens
