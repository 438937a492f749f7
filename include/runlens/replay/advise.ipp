#pragma once

#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/advice/detail/cluster_rules.hpp>
#include <runlens/replay/advice/detail/gather_evidence.hpp>
#include <runlens/replay/advice/detail/host_rules.hpp>
#include <runlens/replay/advice/detail/kernel_rules.hpp>
#include <runlens/replay/advice/detail/plan.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/replay/change.hpp>
#include <runlens/replay/detail/apply_changes.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/reason_to_decline.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/detail/timed_steps.hpp>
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
            {"fused_optimizer", detail::advise_fused_optimizer},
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

/// Adds the rule's suggestions to the candidates. The check says `too_small` until one is in the
/// plan.
inline advice_check try_rule(advice_rule const& rule, std::size_t place,
                             advice_evidence const& evidence, job_graph const& job,
                             std::vector<candidate>& candidates) {
    auto [first, reason, found] = rule.apply(evidence);
    if (!first) {
        return {rule.kind, reason ? check_outcome::cannot_tell : check_outcome::nothing_found,
                reason};
    }
    if (auto const obstacle = obstacle_to(job, first->changes)) {
        return {rule.kind, check_outcome::cannot_tell, obstacle};
    }
    found.insert(found.begin(), std::move(*first));
    for (auto& one : found) {
        std::erase_if(one.changes, [&](job_change const& edit) { return !has_effect(job, edit); });
        candidates.push_back({place, std::move(one)});
    }
    return {rule.kind, check_outcome::too_small};
}

/// Why `predict` would decline the changes of the whole plan.
inline std::optional<std::string> reason_against_total(job_replay const& replay,
                                                       std::vector<candidate> const& plan) {
    std::vector<job_change> followed;
    for (auto const& one : plan) {
        if (one.further_gain > 0) {
            followed = joined_changes(std::move(followed), one.found.changes);
        }
    }
    schedule const times{replay.job, apply_changes(replay.job, followed)};
    auto const path = path_within_steps(times, runs_of_steps(times, replay.measured));
    return reason_to_decline(
        replay, {.unexplained_share = ratio(path.unexplained(), path.total()).value_or(0)});
}

/// Fills in the advice, and the parts of the step with the advice for each.
inline void add_plan(job_advice& result, job_replay const& replay,
                     std::vector<candidate> const& plan, std::vector<path_part> parts) {
    constexpr double least_share = 0.05;
    auto const& job = replay.job;
    auto const step = result.step_ns - result.profiler_ns;
    std::erase_if(parts, [&](auto const& part) {
        return part.time <= 0 || part.time < least_share * static_cast<double>(step);
    });
    for (auto const& part : parts) {
        result.parts.push_back({std::llround(part.time), part.time / static_cast<double>(step),
                                part.kind, std::string{part.name},
                                heaviest_place(job, part.labels)});
    }
    nanoseconds gained = 0;
    for (auto const& one : plan) {
        auto& check = result.checks[one.check];
        check.outcome = check_outcome::advised;
        auto const savings = savings_of(replay, one.found.changes);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (shortens(savings, parts[i])) {
                result.parts[i].advice.push_back(result.advice.size());
            }
        }
        result.advice.push_back(
            piece_for(one, check.kind, heaviest_place(job, savings.time), step));
        gained += result.advice.back().further_gain_ns.value_or(0);
    }
    if (!parts.empty() && std::ranges::none_of(job.ranks(), &rank_graph::has_python_frames)) {
        result.caveats.emplace_back(replay_wording::no_stacks);
    }
    if (plan.size() < 2) {
        return;
    }
    if (auto const reason = reason_against_total(replay, plan)) {
        result.caveats.push_back(replay_wording::no_total(*reason));
    } else {
        result.combined_gain_ns = gained;
    }
}

} // namespace detail

RUNLENS_INLINE job_advice advise(replay_graph const& graph, advice_options const& options) {
    auto const& replay = graph.internal();
    job_advice result{.steps = std::ssize(replay.measured),
                      .step_ns = replay.unchanged.time,
                      .caveats = replay.caveats,
                      .diagnostics = replay.summary.diagnostics,
                      .unprofiled_step_ns = detail::unprofiled_step_of(replay.summary)};
    detail::gain_meter const meter{replay};
    auto const doubt = detail::hold_against_timed_step(meter.step(), result.unprofiled_step_ns);
    if (doubt.caveat) {
        result.caveats.insert(result.caveats.begin(), *doubt.caveat);
    }
    auto declined = detail::reason_to_decline(replay, replay.unchanged);
    declined = declined ? declined : doubt.declined;
    if (declined) {
        for (auto const& rule : options.rules) {
            result.checks.push_back({rule.kind, check_outcome::cannot_tell, declined});
        }
        return result;
    }
    result.profiler_ns = result.step_ns - meter.step();
    auto [evidence, parts] = detail::gather_evidence(replay, meter.step());
    std::vector<detail::candidate> candidates;
    for (auto const& rule : options.rules) {
        result.checks.push_back(
            detail::try_rule(rule, result.checks.size(), evidence, replay.job, candidates));
    }
    for (auto& one : candidates) {
        one.gain = meter.gain_of(one.found.changes);
    }
    auto const least_gain = options.least_gain_share * static_cast<double>(meter.step());
    detail::add_plan(result, replay, detail::make_plan(std::move(candidates), meter, least_gain),
                     std::move(parts));
    return result;
}

} // namespace runlens
