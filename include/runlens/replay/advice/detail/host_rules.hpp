#pragma once

// Advice for a device that waits for its host.

#include <runlens/job/detail/findings.hpp>
#include <runlens/replay/advice/detail/evidence.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <string>

namespace runlens::detail {

inline sink_total sink_of(advice_evidence const& job, sink_kind kind) {
    return total_sinks(job.summary)[kind];
}

/// A wait of the device that takes less of its time than this is not looked into.
inline constexpr double least_idle_share = 0.05;

/// The share of the devices' time that a sink has under one subject.
inline double share_of_subject(sink_total const& idle, std::string const& subject) {
    auto const found = idle.by_subject.find(subject);
    return found == idle.by_subject.end()
               ? 0
               : idle.share * ratio(found->second, idle.time).value_or(0);
}

inline rule_result advise_data_loader(advice_evidence const& job) {
    suggestion found{.text = fmt::format("The job waits for its data loader for {}.",
                                         part_of_step(job, static_cast<double>(path_time(
                                                               job, path_kind::data_loader)))),
                     .remedy = remedy_for(job, {remedies::prefetch_batches}),
                     .assumption = "workers have each batch ready in time"};
    for (auto const& row : job.path) {
        job_change const change{job_change_kind::host, row.name, 0};
        if (row.kind == path_kind::data_loader && std::ranges::count(found.changes, change) == 0) {
            found.changes.push_back(change);
        }
    }
    if (!found.changes.empty()) {
        return {found};
    }
    return share_of_subject(sink_of(job, sink_kind::host_stall), "") < least_idle_share
               ? rule_result{}
               : cannot_tell("the host pauses in untraced code; put loading in a range named load");
}

/// A graph would seem to remove the host's long pauses too, so it is advised only where short gaps
/// are most of the waiting.
inline rule_result advise_cuda_graphs(advice_evidence const& job) {
    if (lacks_device_events(job)) {
        return cannot_tell(needs_device_events);
    }
    auto const gaps = sink_of(job, sink_kind::launch_bound);
    auto const stalls = sink_of(job, sink_kind::host_stall);
    if (gaps.share < least_idle_share && stalls.share < least_idle_share) {
        return {};
    }
    std::vector<job_change> changes{{job_change_kind::graphs}};
    nanoseconds in_chores = 0;
    for (auto const& chore : job.host_chores) {
        changes.push_back({job_change_kind::host, chore.name, 1});
        in_chores += chore.time_ns;
    }
    if (gaps.time < std::max(stalls.time, sink_of(job, sink_kind::data_loader).time) ||
        2 * in_chores > path_time(job, path_kind::host)) {
        return cannot_tell(
            "longer waits for the host hide what launching costs, so mend those first");
    }
    auto const kernels = kernels_where(job, [](kernel_use const&) { return true; });
    auto text = fmt::format("The host cannot launch {:.0f} kernels a step as fast as the device "
                            "runs them: it idles {} of the time, in gaps of about {}.",
                            kernels.calls, format_percent(gaps.share),
                            format_duration(ratio(gaps.time, gaps.gaps).value_or(0)));
    if (is_profiler_to_blame(job.summary)) {
        text += std::string{" "} + profiler_caveat;
    }
    return {
        suggestion{std::move(text), remedy_for(job, {remedies::capture_graph}),
                   job.host_chores.empty()
                       ? "shapes are static, and all the host's work but loading data is captured"
                       : "shapes are static, and all the host's work but loading data and ranges "
                         "that launch nothing is captured",
                   std::move(changes)}};
}

inline remedy remedy_for_waiting_in(std::string_view culprit) {
    if (contains_any_of(culprit, {"::to", "copy", "Memcpy"})) {
        return remedies::copy_without_waiting;
    }
    if (contains_any_of(culprit, {"::index", "::nonzero", "masked_select", "unique",
                                  "repeat_interleave", "bincount"})) {
        return remedies::keep_sizes_static;
    }
    return remedies::read_results_seldom;
}

inline rule_result advise_synchronization(advice_evidence const& job) {
    if (lacks_device_events(job)) {
        return cannot_tell(needs_device_events);
    }
    auto const idle = sink_of(job, sink_kind::synchronization);
    auto const culprit = main_subject_of(idle);
    if (culprit.empty()) {
        return {};
    }
    auto const share = share_of_subject(idle, culprit);
    constexpr double least_share = 0.01;
    return {suggestion{
        fmt::format("The host waits for the device in {}, which lets the queue run dry. {}",
                    culprit,
                    share < least_share
                        ? "The device then waits for each launch that follows."
                        : "The device then idles " + format_percent(share) + " of the time."),
        remedy_for(job, {remedy_for_waiting_in(culprit)}),
        "the host does not need those results at once",
        {{job_change_kind::no_sync, culprit}}}};
}

inline rule_result advise_pinned_memory(advice_evidence const& job) {
    constexpr double speed_up = 2.5;
    if (lacks_device_events(job)) {
        return cannot_tell(needs_device_events);
    }
    auto const copies = kernels_where(job, [](kernel_use const& row) {
        return row.category == kernel_category::memory && is_pageable(row.name) == true;
    });
    if (copies.calls == 0) {
        constexpr double least_share = 0.02;
        auto const unknown = kernels_where(job, [](kernel_use const& row) {
            return row.category == kernel_category::memory && !is_pageable(row.name) &&
                   is_any_of(copy_kind(row.name), {"Memcpy HtoD", "Memcpy DtoH"});
        });
        return unknown.time_ns < least_share * static_cast<double>(job.step_ns)
                   ? rule_result{}
                   : cannot_tell(fmt::format("copies to or from the host take {}, but the trace "
                                             "does not say whether its memory is pinned",
                                             part_of_step(job, unknown.time_ns)));
    }
    auto const to_host =
        kernels_where(job, [](kernel_use const& row) { return contains(row.name, "-> Pageable"); });
    return {
        suggestion{fmt::format("Copies to or from pageable memory take {}, and hold up the host.",
                               part_of_step(job, copies.time_ns)),
                   remedy_for(job, {2 * to_host.time_ns > copies.time_ns ? remedies::pin_results
                                                                         : remedies::pin_inputs}),
                   "pinned copies are 2.5 times as fast",
                   {{job_change_kind::kernel, "Pageable", factor_for(1, speed_up)}}}};
}

inline remedy remedy_for_pause_in(std::string_view culprit) {
    if (is_any_of(culprit, {"cudaFree", "cudaMalloc", "hipFree", "hipMalloc"})) {
        return remedies::reuse_buffers;
    }
    return starts_with_any_of(culprit, {"cuda", "cuLaunch", "cuModule", "hip", "aten::"})
               ? remedies::profile_later_steps
               : remedies::move_chore;
}

inline rule_result do_without(advice_evidence const& job, std::string const& culprit,
                              std::string text) {
    return {suggestion{std::move(text),
                       remedy_for(job, {remedy_for_pause_in(culprit)}),
                       "the host no longer spends that time in a step",
                       {{job_change_kind::host, culprit, 0}}}};
}

/// Time in one range, such as logging or a checkpoint, that no other rule covers. The device's idle
/// gaps show long pauses, and the critical path shows chores that are shorter but many.
inline rule_result advise_host_stall(advice_evidence const& job) {
    if (lacks_device_events(job)) {
        return cannot_tell(needs_device_events);
    }
    auto const idle = sink_of(job, sink_kind::host_stall);
    auto const culprit = main_subject_of(idle);
    auto const share = culprit.empty() ? 0 : share_of_subject(idle, culprit);
    if (share >= least_idle_share) {
        return do_without(
            job, culprit,
            fmt::format("The device idles {} of the time through long pauses of the host in {}.",
                        format_percent(share), culprit));
    }
    if (!job.host_chores.empty() && job.host_chores.front().share >= least_idle_share) {
        auto const& chore = job.host_chores.front();
        return do_without(
            job, chore.name,
            fmt::format("The job waits for {} while the host is in {}, which launches nothing.",
                        part_of_step(job, static_cast<double>(chore.time_ns)), chore.name));
    }
    if (idle.share < least_idle_share) {
        return {};
    }
    return cannot_tell(
        fmt::format("the device idles {} of the time through long pauses of the host, but in many "
                    "places or in untraced code; see runlens trace --show critical_path",
                    format_percent(idle.share)));
}

} // namespace runlens::detail
