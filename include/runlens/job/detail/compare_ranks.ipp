#pragma once

#include <runlens/analysis/steps.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>
#include <runlens/job/collectives/detail/collective_table.hpp>
#include <runlens/job/collectives/detail/collective_waits.hpp>
#include <runlens/job/collectives/detail/collective_wording.hpp>
#include <runlens/job/collectives/detail/mixed_groups.hpp>
#include <runlens/job/collectives/detail/wait_ledger.hpp>
#include <runlens/job/detail/compare_ranks.hpp>
#include <runlens/job/stragglers/detail/straggler_judge.hpp>
#include <runlens/job/stragglers/detail/straggler_wording.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

inline void fill_in_waits(rank_summary& rank, member_account const& account,
                          std::optional<clock_offset> const& clock, nanoseconds excused) {
    if (account.waits.matched == 0) {
        return;
    }
    auto& waits = rank.waits.emplace_back(account.waits);
    waits.charged_ns = std::max<nanoseconds>(waits.charged_ns - excused, 0);
    if (clock) {
        waits.clock_offset_ns = clock->ahead;
        waits.clock_bound_ns = clock->bound;
    }
    rank.collective_wait_ns = waits.wait_ns;
    for (auto& step : rank.steps) {
        if (auto const wait = account.wait_by_step.find(step.step);
            wait != account.wait_by_step.end()) {
            step.collective_wait_ns = wait->second;
        }
    }
}

/// `files` are the places in `summary.ranks` of the capture's members. Gives the uneven wait.
inline nanoseconds compare_capture(trace_summary& summary, capture_logs const& capture,
                                   std::vector<std::size_t> const& files,
                                   summary_options const& options) {
    auto const number = std::ssize(summary.captures);
    auto const clocks = estimate_clocks(capture);
    collective_table table;
    wait_ledger ledger{capture};
    group_check groups;
    std::int64_t unmatched = 0;
    std::optional<participant> example;
    for_each_collective(capture, [&](participants const& members) {
        auto const outcome = waits_in(members, capture, clocks);
        table.add(members, outcome);
        groups.add(members, capture, clocks);
        auto const& series = *members.front().series;
        if (outcome) {
            ledger.add(members, *outcome);
        } else if (members.size() == 1 && !is_point_to_point(series.pattern) &&
                   series.group_size != 1) {
            example = example.value_or(members.front());
            ++unmatched;
        }
    });
    if (example && files.size() > 1) {
        summary.diagnostics.push_back(collectives_unmatched(
            summary.ranks[files[example->member]].file, example->series->kind, unmatched));
    }

    straggler_judge const judge{capture, ledger, clocks, options};
    for (std::size_t member = 0; member < files.size(); ++member) {
        auto& rank = summary.ranks[files[member]];
        rank.base_time_ns = capture.logs[member]->base_time;
        fill_in_waits(rank, ledger.accounts[member], clocks[member],
                      judge.charge_by_schedule(member));
    }
    auto const rows = std::move(table).finish(number);
    summary.collectives.insert(summary.collectives.end(), rows.begin(), rows.end());
    auto& report = summary.captures.emplace_back(judge.report());
    if (groups.groups_are_mixed()) {
        summary.diagnostics.push_back(groups_mixed(groups.impossible));
        report = {.verdict = straggler_verdict::unknown,
                  .reason = unknown_because::groups_unknown(report.rank)};
    }
    report.capture = number;
    return groups.groups_are_mixed() ? 0 : judge.uneven_wait();
}

/// The first capture with a straggler; else the first that clears its ranks; else the first.
inline straggler_report const& gravest_of(std::vector<straggler_report> const& captures) {
    for (auto const verdict : {straggler_verdict::straggler, straggler_verdict::none}) {
        if (auto const found = std::ranges::find(captures, verdict, &straggler_report::verdict);
            found != captures.end()) {
            return *found;
        }
    }
    return captures.front();
}

RUNLENS_INLINE job_waiting compare_ranks(trace_summary& summary,
                                         std::vector<collective_log const*> const& logs,
                                         summary_options const& options) {
    job_waiting waiting{.ranks = std::ssize(logs)};
    std::map<std::int64_t, std::vector<std::size_t>> by_capture;
    for (std::size_t file = 0; file < logs.size(); ++file) {
        by_capture[summary.ranks[file].capture].push_back(file);
    }
    for (auto const& [number, files] : by_capture) {
        capture_logs capture{.world_size = summary.world_size};
        for (auto const file : files) {
            capture.logs.push_back(logs[file]);
            capture.ranks.push_back(summary.ranks[file].rank);
            waiting.time = saturating_add(waiting.time, length(logs[file]->span));
        }
        waiting.uneven =
            saturating_add(waiting.uneven, compare_capture(summary, capture, files, options));
    }
    summary.straggler = gravest_of(summary.captures);
    return waiting;
}

} // namespace runlens::detail
