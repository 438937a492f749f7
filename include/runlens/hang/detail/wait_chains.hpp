#pragma once

// Who waits for whom, outwards from where the waits end.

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

/// The ranks of `nearer` that hold this call up.
inline rank_list awaited_among(stalled_job const& job, placed_call const& waiting,
                               std::set<std::int64_t> const& nearer, bool are_ends) {
    if (!waiting.call->is_collective()) {
        auto const peer = waiting.call->peer;
        return peer && nearer.contains(*peer) ? rank_list{*peer} : rank_list{};
    }
    auto const& group = job.groups()[waiting.group];
    auto members = group.missing;
    for (auto const& member : group.present) {
        members.push_back(member.dump->rank);
    }
    std::erase_if(members, [&](std::int64_t rank) {
        auto const* const head = job.head_of(rank);
        bool const is_there = head != nullptr && head->call->is_collective() &&
                              head->collective() == waiting.collective();
        return !nearer.contains(rank) || (is_there && !are_ends);
    });
    return members;
}

/// The other ranks that wait for one of `nearer`, joined by the sort of call. With
/// `only_heads`, a rank counts only for the call that it is stuck in.
inline std::vector<hang_wait> waits_for(stalled_job const& job,
                                        std::set<std::int64_t> const& nearer, std::int64_t distance,
                                        bool only_heads) {
    std::map<std::tuple<std::string, std::string, std::optional<std::int64_t>>, hang_wait> rows;
    std::map<std::pair<std::size_t, std::int64_t>, bool> is_held_up;
    for (auto const& [rank, calls] : job.unfinished()) {
        for (auto const& one : calls) {
            if (nearer.contains(rank) ||
                (only_heads && one.call->position != calls.front().call->position)) {
                break;
            }
            bool const is_known =
                one.call->is_collective() && is_held_up.contains(one.collective());
            auto const awaited =
                is_known ? rank_list{} : awaited_among(job, one, nearer, distance == 1);
            if (one.call->is_collective() && !is_known) {
                is_held_up[one.collective()] = !awaited.empty();
            }
            if (is_known ? is_held_up[one.collective()] : !awaited.empty()) {
                auto const& shown = one.call->shown;
                auto const sort = shown.operation.substr(0, shown.operation.find(' '));
                auto& row = rows.try_emplace({shown.group_description, sort, shown.line},
                                             hang_wait{.distance = distance, .call = shown})
                                .first->second;
                row.ranks.push_back(rank);
                row.awaits.insert(row.awaits.end(), awaited.begin(), awaited.end());
                break;
            }
        }
    }
    std::vector<hang_wait> waits;
    for (auto& [sort, row] : rows) {
        std::set<std::int64_t> const awaits{row.awaits.begin(), row.awaits.end()};
        row.awaits.assign(awaits.begin(), awaits.end());
        waits.push_back(std::move(row));
    }
    std::ranges::sort(waits, {}, &hang_wait::ranks);
    return waits;
}

/// A rank's oldest call may be one that it does not block on, so its later ones are tried when the
/// oldest lead no further.
inline std::vector<hang_wait> trace_waits(stalled_job const& job, rank_list const& ends) {
    constexpr std::int64_t longest_chain = 200;
    std::set<std::int64_t> placed{ends.begin(), ends.end()};
    std::vector<hang_wait> waits;
    for (std::int64_t distance = 1; distance <= longest_chain; ++distance) {
        auto further = waits_for(job, placed, distance, true);
        further = further.empty() ? waits_for(job, placed, distance, false) : further;
        if (further.empty()) {
            break;
        }
        for (auto& row : further) {
            placed.insert(row.ranks.begin(), row.ranks.end());
            waits.push_back(std::move(row));
        }
    }
    return waits;
}

} // namespace runlens::detail
