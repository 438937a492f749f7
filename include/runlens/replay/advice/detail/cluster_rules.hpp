#pragma once

// Advice for ranks that wait for the network, or for one another.

#include <runlens/job/stragglers/detail/cause_wording.hpp>
#include <runlens/replay/advice/detail/evidence.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace runlens::detail {

inline rule_result none_among_collectives(advice_evidence const& job) {
    return job.summary.ranks.size() > 1 && graphs_hide_kernels(job)
               ? cannot_tell(replay_wording::kernels_in_graphs)
               : rule_result{};
}

/// The part of a row's transfers that had no computation beside it.
inline double exposed_transfers(collective_statistics const& row) {
    return static_cast<double>(row.transfer_ns.value_or(row.total_ns)) *
           ratio(row.exposed_ns, row.total_ns).value_or(0);
}

/// Only as much can be hidden as there is computation to hide it behind.
inline rule_result advise_overlap(advice_evidence const& job) {
    constexpr double most_hidden = 0.75;
    auto const exposed = static_cast<double>(path_time(job, path_kind::transfer));
    auto const computing = static_cast<double>(
        path_time(job, lacks_device_events(job) ? path_kind::host : path_kind::kernel));
    auto const transfers = kernels_of(job, kernel_category::communication).time_ns;
    if (exposed <= 0 || transfers <= 0) {
        return none_among_collectives(job);
    }
    auto const hidden = std::min(most_hidden * exposed, computing / 2);
    auto const reductions = kernels_where(job, [](kernel_use const& row) {
        return contains_any_of(to_lower(row.name), {"allreduce", "all_reduce"});
    });
    auto const in_training = 2 * reductions.critical_ns > exposed ? remedies::overlap_gradients
                                                                  : remedies::overlap_collectives;
    return {suggestion{
        fmt::format("The job waits for collectives for {}, with no computation beside them.",
                    part_of_step(job, exposed)),
        remedy_for(job, {is_served(job) ? remedies::overlap_in_server : in_training}),
        fmt::format("{} of it can run beside computation", format_percent(hidden / exposed)),
        {{.kind = job_change_kind::communication,
          .factor = factor_for(hidden / std::max(exposed, transfers), HUGE_VAL)}}}};
}

/// Small messages are slow by nature, so only large ones are held against the best in the job.
/// The change scales all transfers, by what the slow ones are of those that nothing hides.
inline rule_result advise_slow_communication(advice_evidence const& job) {
    constexpr std::int64_t least_bytes = 4 << 20;
    constexpr double far_below = 10;
    constexpr double reachable_share = 0.25;
    std::vector<collective_statistics const*> large;
    double all_exposed = 0;
    for (auto const& row : job.summary.collectives) {
        all_exposed += exposed_transfers(row);
        if (row.bytes >= least_bytes && row.transfer_ns && row.algorithm_gbps) {
            large.push_back(&row);
        }
    }
    if (large.size() < 2) {
        return job.summary.collectives.empty()
                   ? none_among_collectives(job)
                   : cannot_tell(
                         "it takes two sizes or groups of large collectives, matched across ranks");
    }
    auto const rate = [](collective_statistics const* row) {
        return row->bus_gbps.value_or(*row->algorithm_gbps);
    };
    auto const best = rate(std::ranges::max(large, {}, rate));
    std::erase_if(large, [&](auto const* row) { return rate(row) * far_below > best; });
    if (large.empty()) {
        return {};
    }
    double saved = 0;
    for (auto const* const row : large) {
        saved += exposed_transfers(*row) * (1 - rate(row) / (best * reachable_share));
    }
    auto const* const worst = std::ranges::max(large, {}, &collective_statistics::transfer_ns);
    return {suggestion{
        fmt::format(
            "{} of {}{} moves {:.3g} GB/s, where another collective of the job reaches {:.3g}.",
            worst->kind, format_bytes(*worst->bytes),
            worst->group ? " in group " + *worst->group : "", rate(worst), best),
        remedy_for(job, {remedies::test_link}),
        "the slow collectives reach a quarter of the best rate",
        {{.kind = job_change_kind::communication,
          .factor = factor_for(saved / std::max(all_exposed, 1.0), HUGE_VAL)}}}};
}

inline std::string describe_cause(rank_activity const& cause) {
    return cause.kind == activity_kind::late_start
               ? "it " + late_start_phrase(cause)
               : "beyond its peers, it spent " + time_spent_phrase(cause);
}

/// Where the other ranks are held back by their own hosts, mending one gains little. It is still a
/// fault.
inline rule_result advise_straggler(advice_evidence const& job) {
    auto const& report = job.summary.straggler;
    if (report.verdict == straggler_verdict::unknown) {
        return cannot_tell(report.reason.value_or("it takes the traces of several ranks"));
    }
    if (report.stragglers.empty()) {
        return {};
    }
    auto const& first = report.stragglers.front();
    suggestion found{.text = fmt::format("Rank {} holds up the others", first.rank),
                     .assumption = "it works as fast as its median peer",
                     .is_a_fault = true};
    bool is_on_host = false;
    if (!first.causes.empty()) {
        auto const& cause = first.causes.front();
        is_on_host = cause.kind != activity_kind::kernel;
        found.text += ": " + describe_cause(cause);
    }
    found.text += report.stragglers.size() > 1
                      ? fmt::format(". So do {} more.", report.stragglers.size() - 1)
                      : ".";
    auto const comparison = is_on_host ? remedies::compare_hosts : remedies::compare_devices;
    found.remedy = remedy_for(job, {first.is_slow_stage ? remedies::rebalance_stages : comparison});
    for (auto const& late : report.stragglers) {
        found.changes.push_back({.kind = job_change_kind::rank, .rank = late.rank});
    }
    return {found};
}

} // namespace runlens::detail
