#pragma once

#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/detail/apply_changes.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/models/apply_models.hpp>
#include <runlens/replay/detail/reason_to_decline.hpp>
#include <runlens/replay/detail/replay_wording.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_predictor.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/detail/timed_steps.hpp>
#include <runlens/replay/predict.hpp>

#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

namespace runlens {

namespace detail {

inline void add_caveats_of_models(prediction& result, job_graph const& job,
                                  std::vector<job_change> const& changes) {
    bool keeps_collectives = false;
    for (auto const& edit : changes) {
        if (is_modelled(edit.kind) && !has_effect(job, edit)) {
            result.caveats.push_back(replay_wording::changes_nothing(to_string(edit)));
        }
        keeps_collectives |=
            edit.kind == job_change_kind::batch || edit.kind == job_change_kind::device;
    }
    if (keeps_collectives) {
        result.caveats.emplace_back(replay_wording::collectives_stay);
    }
}

} // namespace detail

RUNLENS_INLINE prediction predict(replay_graph const& graph,
                                  std::vector<job_change> const& changes) {
    auto const& replay = graph.internal();
    auto const& job = replay.job;
    auto const& before = replay.unchanged;
    auto const obstacle = detail::obstacle_to(job, changes);
    auto const scaling = detail::apply_changes(job, changes);
    detail::step_predictor const predictor{replay};
    auto after = before;
    if (!changes.empty()) {
        after =
            detail::measure_steps({job, scaling}, replay.measured, predictor.step_time(scaling));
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
    result.declined = result.declined ? result.declined : obstacle;
    auto const step = predictor.unprofiled_step_time(detail::unchanged(job));
    auto const doubt =
        detail::hold_against_timed_step(step, detail::unprofiled_step_of(replay.summary));
    if (doubt.caveat) {
        result.caveats.insert(result.caveats.begin(), *doubt.caveat);
    }
    result.declined = result.declined ? result.declined : doubt.declined;
    if (!result.declined) {
        auto const changed = changes.empty() ? step : predictor.unprofiled_step_time(scaling);
        result.unprofiled = {step, changed, step - changed};
        detail::add_caveats_of_models(result, job, changes);
        result.predicted_ns = after.time;
        result.gain_ns = before.time - after.time;
        result.after = after.parts;
        result.limits = std::move(after.path);
    }
    return result;
}

} // namespace runlens
