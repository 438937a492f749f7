#pragma once

// In a circle of waits, finds the ranks that took two calls in another order than most.

#include <runlens/hang/detail/direct_causes.hpp>
#include <runlens/hang/detail/knots.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace runlens::detail {

inline std::ptrdiff_t place_in_group(dumped_group const& group, std::int64_t rank) {
    return group.members == nullptr
               ? 0
               : std::ranges::find(*group.members, rank) - group.members->begin();
}

/// Where among its calls a rank made the like of `model`, in that group or a sibling. One that is
/// finished and has no entry comes before all, and one that is next after all. Nothing if the rank
/// does other work, as another stage of a pipeline does.
inline std::optional<std::int64_t> position_of_like(stalled_job const& job, rank_dump const& dump,
                                                    placed_call const& model) {
    constexpr auto not_yet = std::numeric_limits<std::int64_t>::max();
    auto const& pattern = *std::ranges::find(job.dump_of(model.rank)->groups,
                                             model.call->shown.group, &dumped_group::name);
    auto const local_id = pattern.local_id.value_or(0);
    auto const sequence = model.call->shown.sequence;
    bool const is_collective = model.call->is_collective();
    auto const own = std::ranges::find_if(dump.groups, [&](dumped_group const& group) {
        return group.name == pattern.name || (group.description == pattern.description &&
                                              group.local_id.value_or(local_id) == local_id);
    });
    if (own == dump.groups.end()) {
        return sequence == 1 ? std::optional{not_yet} : std::nullopt;
    }
    if (!is_collective && place_in_group(*own, dump.rank) != place_in_group(pattern, model.rank)) {
        return std::nullopt;
    }
    if (auto const* const call = own->find_call(sequence, is_collective)) {
        return static_cast<std::int64_t>(call->position);
    }
    auto last = is_collective ? own->last_enqueued : own->last_transfer;
    if (auto const counts = dump.counts.find(local_id);
        !own->local_id && counts != dump.counts.end()) {
        last = counts->second.completed;
    }
    if (last + 1 == sequence) {
        return not_yet;
    }
    return last >= sequence ? std::optional<std::int64_t>{-1} : std::nullopt;
}

/// How many more members of those groups put `awaited` before `taken` than after it.
inline std::int64_t lead_among(stalled_job const& job, std::vector<job_group const*> const& groups,
                               placed_call const& awaited, placed_call const& taken) {
    std::set<rank_dump const*> voters;
    for (auto const* const group : groups) {
        for (auto const& member : group->present) {
            voters.insert(member.dump);
        }
    }
    std::int64_t lead = 0;
    for (auto const* const dump : voters) {
        auto const first = position_of_like(job, *dump, awaited);
        auto const second = position_of_like(job, *dump, taken);
        if (first && second && first != second) {
            lead += first < second ? 1 : -1;
        }
    }
    return lead;
}

/// The members of the two groups vote. In a tie, so do those of like groups.
inline bool usually_precedes(stalled_job const& job, placed_call const& awaited,
                             placed_call const& taken) {
    std::vector groups{&job.groups()[awaited.group], &job.groups()[taken.group]};
    if (auto const lead = lead_among(job, groups, awaited, taken); lead != 0) {
        return lead > 0;
    }
    for (auto const& other : job.groups()) {
        if (other.description == groups.front()->description) {
            groups.push_back(&other);
        }
    }
    return lead_among(job, groups, awaited, taken) > 0;
}

/// The calls that lie on a circle of waits, or between two. Any other is peeled off, from those
/// that nobody waits behind.
inline std::vector<bool> find_circled(std::vector<stuck_call> const& stuck) {
    std::map<std::int64_t, std::size_t> call_of_rank;
    for (std::size_t i = 0; i < stuck.size(); ++i) {
        for (auto const rank :
             stuck[i].one.call->is_collective() ? stuck[i].there : rank_list{stuck[i].one.rank}) {
            call_of_rank[rank] = i;
        }
    }
    std::vector<std::vector<std::size_t>> awaits(stuck.size());
    std::vector<std::size_t> waiters(stuck.size());
    for (std::size_t i = 0; i < stuck.size(); ++i) {
        for (auto const rank : stuck[i].elsewhere) {
            if (auto const found = call_of_rank.find(rank); found != call_of_rank.end()) {
                awaits[i].push_back(found->second);
                ++waiters[found->second];
            }
        }
    }
    std::vector<bool> is_circled(stuck.size(), true);
    std::vector<std::size_t> loose;
    for (std::size_t i = 0; i < stuck.size(); ++i) {
        if (waiters[i] == 0) {
            loose.push_back(i);
        }
    }
    while (!loose.empty()) {
        auto const peeled = loose.back();
        loose.pop_back();
        is_circled[peeled] = false;
        for (auto const next : awaits[peeled]) {
            if (--waiters[next] == 0) {
                loose.push_back(next);
            }
        }
    }
    return is_circled;
}

/// Ranks that are awaited in a collective and stuck in another call, which most ranks make later.
inline culprit_map find_out_of_order(stalled_job const& job, std::vector<stuck_call> const& stuck) {
    auto const is_circled = find_circled(stuck);
    culprit_map culprits;
    for (std::size_t i = 0; i < stuck.size(); ++i) {
        auto const& awaited = stuck[i].one;
        for (auto const rank :
             is_circled[i] && awaited.call->is_collective() ? stuck[i].elsewhere : rank_list{}) {
            auto const* const taken = job.head_of(rank);
            if (taken != nullptr && taken->group != awaited.group &&
                usually_precedes(job, awaited, *taken)) {
                culprits.try_emplace(rank, hang_culprit{rank, hang_cause::other_order,
                                                        awaited.call->shown, taken->call->shown});
            }
        }
    }
    return culprits;
}

} // namespace runlens::detail
