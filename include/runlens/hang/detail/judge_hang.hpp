#pragma once

// Weighs the causes of a hang against what the dumps cannot show.

#include <runlens/hang/detail/call_order.hpp>
#include <runlens/hang/detail/wait_chains.hpp>

#include <cstddef>
#include <algorithm>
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
/// neighbours of one server, are believable; more that are scattered are not.
inline bool may_accuse_missing(stalled_job const& job, culprit_map const& awaited) {
    auto const count = std::ssize(awaited);
    bool const are_neighbours = awaited.rbegin()->first - awaited.begin()->first + 1 == count;
    return 2 * std::ssize(job.missing()) <= job.world_size() && !job.rests_on_guesses() &&
           (count <= 2 || (are_neighbours && count <= 16));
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
            awaited.try_emplace(rank, hang_culprit{rank, hang_cause::no_dump, call.one.call->shown});
        }
        bool const is_complete = call.missing.empty() && (call.one.call->is_collective() || call.there.size() > 1);
        joined = joined == nullptr && is_complete ? &call : joined;
    }
    if (!awaited.empty() && may_accuse_missing(job, awaited)) {
        return {awaited};
    }
    if (!awaited.empty()) {
        return {.doubt = hang_doubt::dumps_missing, .suspects = job.missing()};
    }
    rank_list forgetful;
    for (auto const& dump : job.dumps()) {
        if (dump.has_lost_calls) {
            forgetful.push_back(dump.rank);
        }
    }
    if (!forgetful.empty()) {
        return {.doubt = hang_doubt::evidence_lost, .suspects = forgetful};
    }
    if (joined != nullptr) {
        auto const& group = job.groups()[joined->one.group];
        bool const lacks_a_member = joined->one.call->is_collective() && joined->there.size() < group.size;
        return {{}, lacks_a_member ? hang_doubt::dumps_missing : hang_doubt::all_joined, joined->there, joined->one};
    }
    if (auto out_of_order = find_out_of_order(job, stuck); !out_of_order.empty()) {
        return {std::move(out_of_order)};
    }
    return {{}, job.missing().empty() ? hang_doubt::no_majority : hang_doubt::dumps_missing,
            job.missing(), stuck.front().one};
}

inline hang_judgement judge_quiet_job(stalled_job const& job) {
    if (std::ranges::all_of(job.dumps(), [](auto const& dump) { return dump.entries == 0 && dump.counts.empty(); })) {
        return {.doubt = hang_doubt::nothing_recorded};
    }
    if (std::ranges::any_of(job.dumps(), &rank_dump::has_lost_calls)) {
        return {.doubt = hang_doubt::evidence_lost};
    }
    if (!job.missing().empty() || job.world_size() == 1) {
        return {.doubt = hang_doubt::dumps_missing, .suspects = job.missing()};
    }
    return {};
}

inline hang_judgement judge_calls(stalled_job const& job) {
    if (job.spans_moments()) {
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
    culprits.merge(find_absent(job, culprits));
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
                       .has_blind_spots = !std::ranges::all_of(job.dumps(), &rank_dump::tells_completion)};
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
