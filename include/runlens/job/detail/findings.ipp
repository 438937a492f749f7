#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/detail/findings.hpp>
#include <runlens/job/detail/job_steps.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace runlens::detail {

/// The view in which a finding's figure, and the name that it gives, can be seen.
constexpr trace_view view_showing(sink_kind kind) {
    switch (kind) {
    case sink_kind::synchronization:
    case sink_kind::launch_bound:
        return trace_view::time_sinks;
    case sink_kind::pageable_copies:
    case sink_kind::other_copies:
        return trace_view::copies;
    case sink_kind::communication:
        return trace_view::collectives;
    case sink_kind::uneven_ranks:
        return trace_view::waits;
    default:
        return trace_view::idle;
    }
}

inline finding finding_of(sink_kind kind, sink_total const& total) {
    return {kind,
            total.time,
            total.share,
            view_showing(kind),
            sink_sentence(kind, total),
            total.by_subject.empty() ? "" : greatest_subject(total).first};
}

inline bool is_mostly_waiting(std::vector<collective_statistics> const& collectives) {
    double waiting = 0;
    double all = 0;
    for (auto const& row : collectives) {
        waiting += static_cast<double>(row.wait_ns.value_or(0));
        all += static_cast<double>(row.total_ns);
    }
    return waiting > all / 2;
}

RUNLENS_INLINE std::map<sink_kind, sink_total> total_sinks(trace_summary const& summary) {
    auto const judged = judged_time_of(summary);
    std::int64_t devices = 0;
    std::map<sink_kind, sink_total> totals;
    for (auto const& rank : summary.ranks) {
        devices += std::ssize(rank.devices);
        for (auto const& sink : rank.time_sinks) {
            auto& total = totals[sink.kind];
            total.time = saturating_add(total.time, sink.time_ns);
            total.gaps += sink.gaps;
            total.by_subject[sink.subject] =
                saturating_add(total.by_subject[sink.subject], sink.time_ns);
        }
    }
    totals.erase(sink_kind::edge_gap);
    for (auto& [kind, total] : totals) {
        total.share = ratio(total.time, judged).value_or(0);
        total.devices = devices;
        total.is_mostly_waiting =
            kind == sink_kind::communication && is_mostly_waiting(summary.collectives);
    }
    return totals;
}

RUNLENS_INLINE std::vector<finding> find_findings(trace_summary const& summary,
                                                  job_waiting const& waiting) {
    constexpr std::size_t most = 5;
    constexpr double least_share = 0.05;
    constexpr double least_communication_share = 0.1; // Every distributed job exposes some.
    std::vector<finding> findings;
    for (auto const& [kind, total] : total_sinks(summary)) {
        if (total.share >=
            (kind == sink_kind::communication ? least_communication_share : least_share)) {
            findings.push_back(finding_of(kind, total));
        }
    }
    if (waiting.uneven > 0) {
        findings.push_back(finding_of(sink_kind::uneven_ranks,
                                      {.time = waiting.uneven,
                                       .share = ratio(waiting.uneven, waiting.time).value_or(0),
                                       .devices = waiting.ranks}));
    }
    std::stable_sort(findings.begin(), findings.end(),
                     [](auto const& a, auto const& b) { return a.time_ns > b.time_ns; });
    findings.resize(std::min(most, findings.size()));
    return findings;
}

RUNLENS_INLINE bool is_profiler_to_blame(trace_summary const& summary) {
    constexpr double least_part = 0.25;
    nanoseconds overhead = 0;
    for (auto const& rank : summary.ranks) {
        overhead = saturating_add(overhead, rank.profiler_overhead_ns);
    }
    return ratio(overhead, total_sinks(summary)[sink_kind::launch_bound].time) >= least_part;
}

} // namespace runlens::detail
