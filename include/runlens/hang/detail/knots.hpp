#pragma once

// Where the waits end if every rank that left a dump is itself waiting: at a call that all its
// known members are stuck in, or in a circle.

#include <runlens/hang/detail/stalled_job.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A call that ranks are stuck in, and the members that are not there.
struct stuck_call {
    placed_call one{};
    rank_list there{};
    rank_list elsewhere{}; ///< Those with a dump.
    rank_list missing{};
};

/// Whether the peer is stuck in the other half of this send or receive.
inline bool is_answered(stalled_job const& job, placed_call const& transfer, std::int64_t peer) {
    auto const* const head = job.head_of(peer);
    return head != nullptr &&
           std::ranges::any_of(job.unfinished().at(peer), [&](auto const& other) {
               return other.call->position == head->call->position &&
                      other.group == transfer.group && !other.call->is_collective() &&
                      other.call->form != transfer.call->form && other.call->peer == transfer.rank;
           });
}

/// A batch of sends and receives is one call, with all its peers as members.
inline stuck_call stuck_in_transfers(stalled_job const& job,
                                     std::vector<placed_call> const& calls) {
    stuck_call stuck{calls.front(), {calls.front().rank}};
    for (auto const& one : calls) {
        if (auto const peer = one.call->peer;
            peer && one.call->position == calls.front().call->position) {
            auto& side = job.dump_of(*peer) == nullptr  ? stuck.missing
                         : is_answered(job, one, *peer) ? stuck.there
                                                        : stuck.elsewhere;
            side.push_back(*peer);
        }
    }
    return stuck;
}

inline std::vector<stuck_call> find_stuck_calls(stalled_job const& job) {
    std::vector<stuck_call> stuck;
    std::set<std::pair<std::size_t, std::int64_t>> seen;
    for (auto const& [rank, calls] : job.unfinished()) {
        auto const& head = calls.front();
        if (!head.call->is_collective()) {
            stuck.push_back(stuck_in_transfers(job, calls));
        } else if (seen.insert(head.collective()).second) {
            auto const& group = job.groups()[head.group];
            auto& call = stuck.emplace_back(stuck_call{.one = head, .missing = group.missing});
            for (auto const& member : group.present) {
                auto const* const theirs = job.head_of(member.dump->rank);
                bool const is_there = theirs != nullptr && theirs->call->is_collective() &&
                                      theirs->collective() == head.collective();
                (is_there ? call.there : call.elsewhere).push_back(member.dump->rank);
            }
        }
    }
    return stuck;
}

} // namespace runlens::detail
