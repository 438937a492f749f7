#pragma once

// Advice for a device that waits for its host.

#include <runlens/job/detail/findings.hpp>
#include <runlens/replay/advice/detail/evidence.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <string>

namespace runlens::detail {

/// The host's time that takes less of the step than this is not looked into.
inline constexpr double least_host_share = 0.05;

/// A loader with no workers is given enough of them, up to a limit. One that has some, or that does
/// not say, takes a whole step for each batch, and is given twice as many.
inline rule_result advise_data_loader(advice_evidence const& job) {
    constexpr double most_workers = 8;
    std::set<std::string> loaders;
    for (auto const& row : job.path) {
        if (row.kind == path_kind::data_loader) {
            loaders.insert(row.name);
        }
    }
    auto const wait = static_cast<double>(path_time(job, path_kind::data_loader));
    if (wait <= 0) {
        return share_of_step(job, job.untraced_pauses_ns) < least_host_share
                   ? rule_result{}
                   : cannot_tell(
                         "the host pauses in untraced code; put loading in a range named load");
    }
    auto const is_in = [&](std::string_view mark) {
        return std::ranges::any_of(job.loader_ranges,
                                   [&](auto const& name) { return contains(name, mark); });
    };
    bool const has_none = is_in("_SingleProcessDataLoaderIter");
    auto const rest = std::max(static_cast<double>(job.step_ns) - wait, 1.0);
    auto const workers = std::min(std::ceil(wait / rest) + 1, most_workers);
    auto const interval = has_none ? wait / workers : (wait + rest) / 2;
    auto const more = is_in("_MultiProcessingDataLoaderIter") ? remedies::double_workers
                                                              : remedies::load_in_parallel;
    suggestion found{
        fmt::format("The job waits for its data loader{} for {}.",
                    has_none ? ", which has no workers," : "", part_of_step(job, wait)),
        remedy_for(job, {has_none ? remedies::add_workers : more, remedies::shard_iterable},
                   std::llround(workers)),
        has_none ? "each worker has a core of its own" : "batches come twice as fast"};
    found.least_step_ns = std::llround(interval);
    for (auto const& name : loaders) {
        found.changes.push_back({job_change_kind::host, name,
                                 factor_for(1 - std::max(interval - rest, 0.0) / wait, HUGE_VAL)});
    }
    return {found};
}

/// A graph captures no chore, so those stay. Pauses that no range names would seem to go too.
inline rule_result advise_cuda_graphs(advice_evidence const& job) {
    if (lacks_device_events(job)) {
        return cannot_tell(replay_wording::no_kernels);
    }
    auto const kernels = kernels_where(job, [](kernel_use const&) { return true; });
    if (job.launches < 2 || 2 * job.launches < kernels.calls || graphs_hide_kernels(job)) {
        return {};
    }
    if (share_of_step(job, job.untraced_pauses_ns) >= least_host_share) {
        return cannot_tell("long pauses in untraced code hide what launching costs");
    }
    suggestion found{
        fmt::format("The host makes {:.0f} launches a step, and the job waits for that for {}.",
                    job.launches, part_of_step(job, static_cast<double>(job.launching_ns))),
        remedy_for(job, {is_served(job) ? remedies::graphs_in_server : remedies::capture_graph}),
        "shapes are static, and all the host's work but loading data and long chores is captured",
        {{job_change_kind::graphs}}};
    for (auto const& chore : job.host_chores) {
        found.changes.push_back({job_change_kind::host, chore.name, 1});
    }
    return {found};
}

/// Only a copy to the device is safe to leave unawaited.
inline remedy remedy_for_waiting_in(advice_evidence const& job, std::string_view culprit) {
    if (contains_any_of(culprit, {"::index", "::nonzero", "masked_select", "unique",
                                  "repeat_interleave", "bincount"})) {
        return remedies::keep_sizes_static;
    }
    auto const copies = [&](std::string_view direction) {
        return std::ranges::any_of(job.kernels, [&](kernel_use const& row) {
            return row.launcher == culprit && copy_kind(row.name) == direction;
        });
    };
    if (copies("Memcpy HtoD") && !copies("Memcpy DtoH")) {
        return remedies::copy_without_waiting;
    }
    return contains(culprit, "::item") && !is_served(job) ? remedies::read_results_seldom
                                                          : remedies::wait_later;
}

inline rule_result advise_synchronization(advice_evidence const& job) {
    if (lacks_device_events(job)) {
        return cannot_tell(replay_wording::no_kernels);
    }
    auto const idle = total_sinks(job.summary)[sink_kind::synchronization];
    auto const culprit = main_subject_of(idle);
    if (culprit.empty()) {
        return {};
    }
    auto const share = idle.share * ratio(idle.by_subject.at(culprit), idle.time).value_or(0);
    constexpr double least_share = 0.01;
    return {suggestion{
        fmt::format("The host waits for the device in {}, which lets the queue run dry. {}",
                    culprit,
                    share < least_share
                        ? "The device then waits for each launch that follows."
                        : "The device then idles " + format_percent(share) + " of the time."),
        remedy_for(job, {remedy_for_waiting_in(job, culprit)}),
        "the host does not need those results at once",
        {{job_change_kind::no_sync, culprit}}}};
}

inline rule_result advise_pinned_memory(advice_evidence const& job) {
    constexpr double speed_up = 2.5;
    if (lacks_device_events(job)) {
        return cannot_tell(replay_wording::no_kernels);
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

/// Nothing for the framework's own work in every step, which the user cannot move.
inline std::optional<remedy> remedy_for_chore(host_chore const& chore) {
    if (is_any_of(chore.name, {"cudaFree", "cudaMalloc", "hipFree", "hipMalloc"})) {
        return remedies::reuse_buffers;
    }
    if (starts_with_any_of(chore.name, {"cuda", "cuLaunch", "cuModule", "hip", "aten::", "MPI_"})) {
        return chore.recurs ? std::nullopt : std::optional{remedies::profile_later_steps};
    }
    if (contains(chore.name, "torch/serialization.py") && chore.name.ends_with("save")) {
        return remedies::save_less_often;
    }
    return is_any_of(chore.name, {"forward", "backward"}) ? std::nullopt
                                                          : std::optional{remedies::move_chore};
}

/// Each chore, such as logging or a checkpoint, is a cause of its own.
inline rule_result advise_host_stall(advice_evidence const& job) {
    rule_result result;
    for (auto const& chore : job.host_chores) {
        auto const fix = remedy_for_chore(chore);
        if (share_of_step(job, chore.time_ns) < least_host_share) {
            break;
        }
        if (!fix) {
            result.cannot_tell =
                fmt::format("{} is long in every step, and has no known remedy", chore.name);
            continue;
        }
        suggestion const found{
            fmt::format("The job waits for {} while the host is busy in {}.",
                        part_of_step(job, static_cast<double>(chore.time_ns)), chore.name),
            remedy_for(job, {*fix}),
            "the host no longer spends that time in a step",
            {{job_change_kind::host, chore.name, factor_for(1 - chore.rest, HUGE_VAL)}}};
        if (result.found) {
            result.also_found.push_back(found);
        } else {
            result.found = found;
        }
    }
    if (share_of_step(job, job.untraced_pauses_ns) >= least_host_share) {
        result.cannot_tell = "the host pauses in untraced code; put that in a record_function, or "
                             "in a function of its own with with_stack=True";
    }
    return result;
}

} // namespace runlens::detail
