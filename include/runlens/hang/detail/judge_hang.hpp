#pragma once

// Weighs the causes of a hang against what the dumps cannot show.

#include <runlens/hang/detail/call_order.hpp>
#include <runlens/hang/detail/wait_chains.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace runlens::detail {

struct hang_judgement {
    culprit_map culprits{};
    std::optional<hang_doubt> doubt{};
    rank_list suspects{};
    std::optional<placed_call> stuck{};
};

inline rank_list members_of(job_group const& group) {
    rank_list ranks;
    for (auto const& member : group.present) {
        ranks.push_back(member.dump->rank);
    }
    return ranks;
}

/// A missing dump is no proof, since launchers kill ranks before they write. One or two, or the
/// neighbours of one server, are believable; more that are scattered are not. A rank that left a
/// damaged file was alive to write it, so it counts only if no other is awaited.
inline hang_judgement judge_missing(stalled_job const& job, culprit_map awaited) {
    auto const& found = job.findings();
    hang_judgement judged{.suspects = {found.guessed_ranks.begin(), found.guessed_ranks.end()}};
    for (auto const rank : job.damaged()) {
        if (awaited.size() > 1 && awaited.erase(rank) > 0) {
            judged.suspects.push_back(rank);
        }
    }
    auto const count = std::ssize(awaited);
    auto const missing = std::ssize(job.missing());
    bool const are_neighbours = awaited.rbegin()->first - awaited.begin()->first + 1 == count;
    if ((missing > 1 && 2 * missing >= job.world_size()) ||
        !(found.has_sure_wait || found.guessed_ranks.empty()) ||
        count > (are_neighbours ? 16 : 2)) {
        return {.doubt = hang_doubt::dumps_missing, .suspects = job.missing()};
    }
    judged.culprits = std::move(awaited);
    return judged;
}

/// The ranks whose dumps have that flaw.
inline rank_list ranks_with(stalled_job const& job, bool rank_dump::*flaw) {
    rank_list ranks;
    for (auto const& dump : job.dumps()) {
        if (dump.*flaw) {
            ranks.push_back(dump.rank);
        }
    }
    return ranks;
}

/// For a job in which no group shows a culprit by itself.
inline hang_judgement judge_knots(stalled_job const& job) {
    auto const stuck = find_stuck_calls(job);
    culprit_map awaited;
    stuck_call const* joined = nullptr;
    for (auto const& call : stuck) {
        if (!call.elsewhere.empty()) {
            continue;
        }
        for (auto const rank : call.missing) {
            awaited.try_emplace(rank,
                                hang_culprit{rank, hang_cause::no_dump, call.one.call->shown});
        }
        bool const is_complete =
            call.missing.empty() && (call.one.call->is_collective() || call.there.size() > 1);
        joined = joined == nullptr && is_complete ? &call : joined;
    }
    if (!awaited.empty()) {
        return judge_missing(job, std::move(awaited));
    }
    if (auto const forgetful = ranks_with(job, &rank_dump::has_lost_calls); !forgetful.empty()) {
        return {.doubt = hang_doubt::evidence_lost, .suspects = forgetful};
    }
    if (joined != nullptr) {
        auto const& group = job.groups()[joined->one.group];
        bool const lacks_a_member = joined->one.call->is_collective() && group.may_have_strangers;
        return {{},
                lacks_a_member ? hang_doubt::dumps_missing : hang_doubt::all_joined,
                joined->there,
                joined->one};
    }
    if (auto out_of_order = find_out_of_order(job, stuck); !out_of_order.empty()) {
        return {std::move(out_of_order)};
    }
    if (!job.missing().empty()) {
        return {.doubt = hang_doubt::dumps_missing, .suspects = job.missing()};
    }
    hang_judgement judged{.doubt = hang_doubt::circle, .stuck = stuck.front().one};
    std::set<std::int64_t> circled;
    auto const is_circled = find_circled(stuck);
    for (std::size_t i = 0; i < stuck.size(); ++i) {
        if (is_circled[i]) {
            circled.insert(stuck[i].there.begin(), stuck[i].there.end());
            judged.stuck = stuck[i].one;
        }
    }
    judged.suspects.assign(circled.begin(), circled.end());
    return judged;
}

inline hang_judgement judge_quiet_job(stalled_job const& job) {
    if (std::ranges::all_of(job.dumps(), [](auto const& dump) {
            return dump.entries == 0 && dump.counts.empty();
        })) {
        return {.doubt = hang_doubt::nothing_recorded};
    }
    if (std::ranges::any_of(job.dumps(), &rank_dump::has_lost_calls)) {
        return {.doubt = hang_doubt::evidence_lost};
    }
    if (!job.missing().empty() || job.world_size() == 1) {
        return {.doubt = hang_doubt::dumps_missing, .suspects = job.missing()};
    }
    if (std::ranges::any_of(job.dumps(), &rank_dump::has_unrecorded_calls)) {
        return {.doubt = hang_doubt::sends_unrecorded};
    }
    return {};
}

inline hang_judgement judge_calls(stalled_job const& job) {
    if (job.findings().spans_moments) {
        return {.doubt = hang_doubt::different_moments};
    }
    if (job.unfinished().empty()) {
        return judge_quiet_job(job);
    }
    auto const open = find_open_collectives(job);
    auto [culprits, mismatched, tie] = find_mismatches(job, open);
    auto stopped = find_stopped(job, open, mismatched);
    // A rank that is behind, and that nobody waits for, was only dumped a moment earlier.
    if (stopped.size() == job.unfinished().size() && culprits.empty()) {
        return {.doubt = hang_doubt::different_moments};
    }
    culprits.merge(stopped);
    auto absent = find_absent(job, culprits);
    rank_list idle;
    for (auto const& [rank, culprit] : absent) {
        if (job.dump_of(rank)->has_unrecorded_calls) {
            idle.push_back(rank);
        }
    }
    if (idle.size() > 1 && culprits.empty()) { // All but one may be waiting in a send or a receive.
        return {.doubt = hang_doubt::sends_unrecorded, .suspects = idle};
    }
    if (culprits.empty() && absent.size() >= 3 * job.unfinished().size()) {
        hang_judgement judged{.doubt = hang_doubt::lone_call,
                              .stuck = job.unfinished().begin()->second.front()};
        for (auto const& [rank, calls] : job.unfinished()) {
            judged.suspects.push_back(rank);
        }
        return judged;
    }
    culprits.merge(absent);
    if (!culprits.empty()) {
        std::set<std::int64_t> unheard;
        for (auto const& call : find_stuck_calls(job)) {
            unheard.insert(call.missing.begin(), call.missing.end());
        }
        return {std::move(culprits), std::nullopt, {unheard.begin(), unheard.end()}};
    }
    if (tie) {
        return {{}, hang_doubt::no_majority, members_of(job.groups()[tie->group]), tie};
    }
    return judge_knots(job);
}

inline hang_report judge_hang(stalled_job const& job) {
    auto judged = judge_calls(job);
    hang_report report{.verdict = judged.doubt              ? hang_verdict::unknown
                                  : judged.culprits.empty() ? hang_verdict::none
                                                            : hang_verdict::hung,
                       .doubt = judged.doubt,
                       .suspects = judged.suspects,
                       .world_size = job.world_size(),
                       .dumps = std::ssize(job.dumps()),
                       .missing_ranks = job.missing(),
                       .is_gloo = !std::ranges::all_of(job.dumps(), &rank_dump::tells_completion)};
    std::ranges::sort(report.suspects);
    auto ends = judged.doubt ? report.suspects : rank_list{};
    for (auto& [rank, culprit] : judged.culprits) {
        report.culprits.push_back(std::move(culprit));
        ends.push_back(rank);
    }
    if (judged.stuck) {
        report.stuck_call = judged.stuck->call->shown;
    }
    report.waits = trace_waits(job, ends);
    return report;
}

} // namespace runlens::detail
