#pragma once

// The culprits that one group shows by itself: those that differ, that stopped, or that never came.

#include <runlens/hang/detail/stalled_job.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

using culprit_map = std::map<std::int64_t, hang_culprit>;

/// Each collective that some rank has not finished, with one such rank's call. By group and number.
using open_collectives = std::map<std::pair<std::size_t, std::int64_t>, placed_call>;

inline open_collectives find_open_collectives(stalled_job const& job) {
    open_collectives open;
    for (auto const& [rank, calls] : job.unfinished()) {
        for (auto const& one : calls) {
            if (one.call->is_collective()) {
                open.emplace(one.collective(), one);
            }
        }
    }
    return open;
}

/// Groups that do the same work on other ranks, such as all the tensor-parallel ones.
inline bool are_siblings(job_group const& a, job_group const& b) {
    return a.description == b.description && a.size == b.size &&
           a.present.front().own->local_id == b.present.front().own->local_id;
}

struct call_votes {
    std::map<std::string, std::vector<std::pair<std::int64_t, dumped_call const*>>> by_signature{};

    void add(job_group const& group, std::int64_t sequence) {
        for (auto const& [dump, own] : group.present) {
            if (auto const* const call = own->find_call(sequence, true)) {
                by_signature[call->signature].emplace_back(dump->rank, call);
            }
        }
    }

    /// The signature among `choices` that has more votes than any other.
    [[nodiscard]] std::optional<std::string> winner(call_votes const& choices) const {
        std::optional<std::string> best;
        std::size_t most = 0;
        for (auto const& [signature, callers] : by_signature) {
            if (choices.by_signature.contains(signature) && callers.size() >= most) {
                best = callers.size() > most ? std::optional{signature} : std::nullopt;
                most = callers.size();
            }
        }
        return best;
    }
};

struct mismatches {
    culprit_map culprits{};
    std::set<std::size_t> groups{};
    std::optional<placed_call> tie{};
};

/// The first unfinished collective of each group on which members differ. Where they split evenly,
/// as two must, the same call of the sibling groups decides.
inline mismatches find_mismatches(stalled_job const& job, open_collectives const& open) {
    mismatches found;
    for (auto const& [key, one] : open) {
        auto const& group = job.groups()[one.group];
        call_votes votes;
        if (!found.groups.contains(one.group)) {
            votes.add(group, key.second);
        }
        if (votes.by_signature.size() < 2) {
            continue;
        }
        found.groups.insert(one.group);
        auto usual = votes.winner(votes);
        if (!usual) {
            call_votes wider;
            for (auto const& other : job.groups()) {
                if (are_siblings(group, other)) {
                    wider.add(other, key.second);
                }
            }
            usual = wider.winner(votes);
        }
        if (!usual) {
            found.tie = found.tie.value_or(one);
            continue;
        }
        auto const expected = votes.by_signature.extract(*usual).mapped().front().second->shown;
        for (auto const& [signature, callers] : votes.by_signature) {
            for (auto const& [rank, call] : callers) {
                found.culprits.try_emplace(
                    rank, hang_culprit{rank, hang_cause::other_collective, expected, call->shown});
            }
        }
    }
    return found;
}

enum class member_progress { absent, enqueued, finished };

/// A dump of unfinished work alone has no entry of a group in which all is finished. Its counts go
/// by local ids, which are the waiting rank's if the two have the same ones.
inline member_progress progress_of(group_member const& member, placed_call const& waiting,
                                   group_member const& waiter) {
    auto const sequence = waiting.call->shown.sequence;
    if (auto const* const call = member.own->find_call(sequence, true)) {
        return call->is_unfinished() ? member_progress::enqueued : member_progress::finished;
    }
    if (member.own->last_enqueued >= sequence) {
        bool const is_behind = member.own->has_lost_head ||
                               std::ranges::any_of(member.own->calls, [&](dumped_call const& call) {
                                   return call.is_collective() && call.is_unfinished() &&
                                          call.shown.sequence < sequence;
                               });
        return is_behind ? member_progress::enqueued : member_progress::finished;
    }
    auto const id_of = [](auto const& counted) { return counted.first; };
    auto const counts = member.dump->counts.find(waiter.own->local_id.value_or(-1));
    bool const has_finished =
        !member.own->local_id && counts != member.dump->counts.end() &&
        sequence <= counts->second.completed &&
        counts->second.completed <= waiter.own->last_enqueued &&
        std::ranges::equal(member.dump->counts, waiter.dump->counts, {}, id_of, id_of);
    return has_finished ? member_progress::finished : member_progress::absent;
}

/// The members that left a dump, by how far each got with the collective.
inline std::map<member_progress, std::vector<group_member>>
members_by_progress(stalled_job const& job, placed_call const& waiting) {
    auto const& present = job.groups()[waiting.group].present;
    auto const& waiter =
        *std::ranges::find(present, job.dump_of(waiting.rank), &group_member::dump);
    std::map<member_progress, std::vector<group_member>> members;
    for (auto const& member : present) {
        members[progress_of(member, waiting, waiter)].push_back(member);
    }
    return members;
}

/// With timing, a rank that has nothing else to do, and has not started what another has.
inline bool has_not_started(stalled_job const& job, std::vector<group_member> const& joined,
                            group_member const& member, std::int64_t sequence) {
    auto const* const call = member.own->find_call(sequence, true);
    return call != nullptr && call->state == call_state::enqueued &&
           job.head_of(member.dump->rank)->call == call &&
           std::ranges::none_of(
               job.unfinished().at(member.dump->rank),
               [](auto const& one) { return one.call->state == call_state::started; }) &&
           std::ranges::any_of(joined, [&](group_member const& other) {
               auto const* const theirs = other.own->find_call(sequence, true);
               return theirs != nullptr && theirs->state == call_state::started;
           });
}

/// A rank whose collective a peer has finished, so its own part has run. A root can finish alone,
/// so there all the others must have.
inline culprit_map find_stopped(stalled_job const& job, open_collectives const& open,
                                std::set<std::size_t> const& mismatched) {
    bool const has_timing = std::ranges::any_of(job.unfinished(), [](auto const& entry) {
        return std::ranges::any_of(
            entry.second, [](auto const& one) { return one.call->state == call_state::started; });
    });
    culprit_map culprits;
    for (auto const& [key, one] : open) {
        if (mismatched.contains(one.group) || !job.dump_of(one.rank)->tells_completion) {
            continue;
        }
        auto members = members_by_progress(job, one);
        auto const& joined = members[member_progress::enqueued];
        bool const is_left_behind =
            members[member_progress::absent].empty() &&
            !members[member_progress::finished].empty() &&
            (one.call->form == call_form::joint ||
             (joined.size() == 1 && job.groups()[one.group].missing.empty()));
        for (auto const& member : joined) {
            if (is_left_behind ||
                (has_timing && has_not_started(job, joined, member, key.second))) {
                auto const rank = member.dump->rank;
                auto const* const head = job.head_of(rank);
                culprits.try_emplace(rank,
                                     hang_culprit{rank, hang_cause::stopped_on_device,
                                                  (head != nullptr ? *head : one).call->shown});
            }
        }
    }
    return culprits;
}

inline std::optional<recorded_call> last_call_of(rank_dump const& dump) {
    dumped_call const* last = nullptr;
    for (auto const& group : dump.groups) {
        for (auto const& call : group.calls) {
            last = last == nullptr || call.position >= last->position ? &call : last;
        }
    }
    return last == nullptr ? std::nullopt : std::optional{last->shown};
}

/// Ranks that are awaited, and have nothing unfinished. What a known culprit waits for is no
/// evidence.
inline culprit_map find_absent(stalled_job const& job, culprit_map const& known) {
    culprit_map culprits;
    auto const accuse = [&](rank_dump const* dump, placed_call const& waiting) {
        if (dump != nullptr && job.head_of(dump->rank) == nullptr && !dump->has_lost_calls &&
            !culprits.contains(dump->rank)) {
            culprits[dump->rank] = {dump->rank, hang_cause::never_joined, waiting.call->shown,
                                    last_call_of(*dump)};
        }
    };
    std::vector<placed_call> waits;
    for (auto const& [rank, calls] : job.unfinished()) {
        if (!known.contains(rank)) {
            waits.insert(waits.end(), calls.begin(), calls.end());
        }
    }
    // A call that some rank is stuck in says more than one that is only queued, a collective more
    // than a send, and a small group more than a large.
    std::ranges::stable_sort(waits, {}, [&](placed_call const& one) {
        return std::tuple{job.head_of(one.rank)->call != one.call, !one.call->is_collective(),
                          job.groups()[one.group].size};
    });
    std::set<std::pair<std::size_t, std::int64_t>> seen;
    for (auto const& one : waits) {
        if (!one.call->is_collective()) {
            accuse(one.call->peer ? job.dump_of(*one.call->peer) : nullptr, one);
        } else if (seen.insert(one.collective()).second) {
            auto members = members_by_progress(job, one);
            for (auto const& member : members[member_progress::absent]) {
                accuse(member.dump, one);
            }
        }
    }
    return culprits;
}

} // namespace runlens::detail
