#pragma once

#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/advice/detail/cluster_rules.hpp>
#include <runlens/replay/advice/detail/gather_evidence.hpp>
#include <runlens/replay/advice/detail/host_rules.hpp>
#include <runlens/replay/advice/detail/kernel_rules.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/detail/apply_changes.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/reason_to_decline.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<advice_rule> builtin_advice_rules() {
    return {{"mixed_precision", detail::advise_mixed_precision},
            {"data_loader", detail::advise_data_loader},
            {"cuda_graphs", detail::advise_cuda_graphs},
            {"fusion", detail::advise_fusion},
            {"fused_attention", detail::advise_fused_attention},
            {"alignment", detail::advise_alignment},
            {"synchronization", detail::advise_synchronization},
            {"pinned_memory", detail::advise_pinned_memory},
            {"host_stall", detail::advise_host_stall},
            {"overlap", detail::advise_overlap},
            {"slow_communication", detail::advise_slow_communication},
            {"straggler", detail::advise_straggler}};
}

namespace detail {

inline nanoseconds gain_of(job_replay const& replay, std::vector<job_change> const& changes) {
    schedule const times{replay.job, apply_changes(replay.job, changes)};
    return replay.unchanged.time -
           mean_step_time(runs_of_steps(times, replay.measured), replayed_time);
}

/// Factors go half the way. A change that has none gives half its gain.
inline nanoseconds gain_at_half_effect(job_replay const& replay, std::vector<job_change> changes,
                                       nanoseconds gain) {
    if (std::ranges::any_of(changes, [](job_change const& one) { return one.factor == 1; })) {
        return gain / 2;
    }
    for (auto& change : changes) {
        change.factor = (1 + change.factor) / 2;
    }
    return std::clamp<nanoseconds>(gain_of(replay, changes), 0, gain);
}

/// If the rule's advice is worth giving, adds it to `result` and its changes to `all_changes`.
inline advice_check try_rule(advice_rule const& rule, advice_evidence const& evidence,
                             job_replay const& replay, double least_gain, job_advice& result,
                             std::vector<job_change>& all_changes) {
    auto [found, reason] = rule.apply(evidence);
    if (!found) {
        return {rule.kind, reason ? check_outcome::cannot_tell : check_outcome::nothing_found,
                reason};
    }
    std::erase_if(found->changes,
                  [&](job_change const& one) { return !has_effect(replay.job, one); });
    auto const gain =
        found->changes.empty() ? 0 : std::max<nanoseconds>(gain_of(replay, found->changes), 0);
    if (!found->is_a_fault && (gain <= 0 || static_cast<double>(gain) < least_gain)) {
        return {rule.kind, check_outcome::too_small};
    }
    result.advice.push_back({rule.kind, found->text, found->remedy, gain,
                             gain_at_half_effect(replay, found->changes, gain), found->assumption,
                             to_string(found->changes)});
    all_changes.insert(all_changes.end(), found->changes.begin(), found->changes.end());
    return {rule.kind, check_outcome::advised};
}

} // namespace detail

RUNLENS_INLINE job_advice advise(replay_graph const& graph, advice_options const& options) {
    auto const& replay = graph.internal();
    job_advice result{.steps = std::ssize(replay.measured),
                      .step_ns = replay.unchanged.time,
                      .caveats = replay.caveats,
                      .diagnostics = replay.summary.diagnostics};
    if (auto const declined = detail::reason_to_decline(replay, replay.unchanged)) {
        for (auto const& rule : options.rules) {
            result.checks.push_back({rule.kind, check_outcome::cannot_tell, declined});
        }
        return result;
    }
    auto const evidence = detail::gather_evidence(replay);
    auto const least_gain = options.least_gain_share * static_cast<double>(result.step_ns);
    std::vector<job_change> all_changes;
    for (auto const& rule : options.rules) {
        result.checks.push_back(
            detail::try_rule(rule, evidence, replay, least_gain, result, all_changes));
    }
    std::stable_sort(result.advice.begin(), result.advice.end(),
                     [](auto const& a, auto const& b) { return a.gain_ns > b.gain_ns; });
    if (result.advice.size() > 1) {
        result.combined_gain_ns = detail::gain_of(replay, all_changes);
    }
    return result;
}

} // namespace runlens
