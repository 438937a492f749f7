#pragma once

// Finds the calls of different ranks that are one collective.

#include <runlens/analysis/detail/collective_log.hpp>
#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `rank` is an index into the logs of one capture, here and in all that uses this.
struct participant {
    std::size_t rank;
    collective_series const* series;
    collective_call const* call;
};

using participants = std::vector<participant>; ///< By rank.

/// The member with the shortest duration arrived last.
inline participant const& last_arrival(participants const& members) {
    return *std::min_element(members.begin(), members.end(), [](auto const& a, auto const& b) {
        return a.call->duration < b.call->duration;
    });
}

using series_of_ranks = std::vector<std::pair<std::size_t, collective_series const*>>;

/// A number may repeat where calls are coalesced, so repeats pair by order.
template <class Visit>
void match_by_sequence(series_of_ranks const& owners, Visit const& visit) {
    std::map<std::pair<std::int64_t, std::size_t>, participants> collectives;
    for (auto const& [rank, series] : owners) {
        std::map<std::int64_t, std::size_t> repeats;
        for (auto const& call : series->calls) {
            collectives[{call.sequence.value_or(0), repeats[call.sequence.value_or(0)]++}]
                .push_back({rank, series, &call});
        }
    }
    for (auto const& entry : collectives) {
        visit(entry.second);
    }
}

/// Order means nothing between ranks that have different numbers of calls, so only those with the
/// commonest number are matched.
template <class Visit>
void match_by_order(series_of_ranks const& owners, Visit const& visit) {
    std::map<std::size_t, std::size_t> ranks_by_count;
    for (auto const& owner : owners) {
        ++ranks_by_count[owner.second->calls.size()];
    }
    auto const usual =
        std::max_element(ranks_by_count.rbegin(), ranks_by_count.rend(), [](auto a, auto b) {
            return a.second < b.second;
        })->first;
    for (auto const& [rank, series] : owners) {
        for (std::size_t i = 0; series->calls.size() != usual && i < series->calls.size(); ++i) {
            visit({{rank, series, &series->calls[i]}});
        }
    }
    participants members;
    for (std::size_t i = 0; i < usual; ++i) {
        members.clear();
        for (auto const& [rank, series] : owners) {
            if (series->calls.size() == usual) {
                members.push_back({rank, series, &series->calls[i]});
            }
        }
        visit(members);
    }
}

/// A send or a receive is between two ranks, not among its group.
inline bool is_point_to_point(collective_series const& series) {
    return is_any_of(series.kind,
                     {"send", "recv", "gloo:send", "gloo:recv", "hcom_send", "hcom_receive"});
}

/// Calls `visit(participants)` once for each collective; with one participant, for a call that has
/// no match. Groups are never mixed.
template <class Visit>
void for_each_collective(std::vector<collective_log const*> const& logs, Visit const& visit) {
    std::map<std::tuple<std::string_view, std::string_view, std::string_view, std::size_t>,
             series_of_ranks>
        by_key;
    for (std::size_t rank = 0; rank < logs.size(); ++rank) {
        for (auto const& series : logs[rank]->series) {
            by_key[{series.group, series.name, series.kind, is_point_to_point(series) ? rank : 0}]
                .emplace_back(rank, &series);
        }
    }
    for (auto const& [key, owners] : by_key) {
        bool const numbered = std::all_of(owners.begin(), owners.end(), [](auto const& owner) {
            auto const& calls = owner.second->calls;
            return !owner.second->group.empty() &&
                   std::all_of(calls.begin(), calls.end(),
                               [](auto const& call) { return call.sequence >= 0; });
        });
        numbered ? match_by_sequence(owners, visit) : match_by_order(owners, visit);
    }
}

} // namespace runlens::detail
