#pragma once

#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Some or all of the calls of one rank's series.
struct call_run {
    std::size_t member;
    collective_series const* series;
    std::vector<collective_call const*> calls{};
};

/// A number may repeat where calls are coalesced, so repeats pair by order.
inline void match_by_sequence(std::vector<call_run> const& runs, collective_visitor const& visit) {
    std::map<std::pair<std::int64_t, std::size_t>, participants> collectives;
    for (auto const& run : runs) {
        std::map<std::int64_t, std::size_t> repeats;
        for (auto const* const call : run.calls) {
            auto const number = call->sequence.value_or(0);
            collectives[{number, repeats[number]++}].push_back({run.member, run.series, call});
        }
    }
    for (auto const& [key, members] : collectives) {
        visit(members);
    }
}

/// Order means nothing between ranks that have different numbers of calls, so only those with the
/// commonest number are matched.
inline void match_by_order(std::vector<call_run> const& runs, collective_visitor const& visit) {
    std::map<std::size_t, std::size_t> ranks_by_count;
    for (auto const& run : runs) {
        ++ranks_by_count[run.calls.size()];
    }
    auto const usual =
        std::max_element(ranks_by_count.rbegin(), ranks_by_count.rend(), [](auto a, auto b) {
            return a.second < b.second;
        })->first;
    std::vector<participants> collectives(usual);
    for (auto const& run : runs) {
        for (std::size_t i = 0; i < run.calls.size(); ++i) {
            participant const one{run.member, run.series, run.calls[i]};
            if (run.calls.size() == usual) {
                collectives[i].push_back(one);
            } else {
                visit({one});
            }
        }
    }
    std::for_each(collectives.begin(), collectives.end(), visit);
}

inline void match_by_step(std::vector<call_run> const& runs, collective_visitor const& visit) {
    std::map<step_position, std::vector<call_run>> by_position;
    for (auto const& run : runs) {
        for (auto const* const call : run.calls) {
            auto& here = by_position[call->position];
            if (here.empty() || here.back().series != run.series) {
                here.push_back({run.member, run.series});
            }
            here.back().calls.push_back(call);
        }
    }
    for (auto const& [position, here] : by_position) {
        match_by_order(here, visit);
    }
}

inline bool has_sequence_numbers(call_run const& run) {
    return !run.series->group.empty() && !is_point_to_point(run.series->pattern) &&
           std::all_of(run.calls.begin(), run.calls.end(),
                       [](auto const* call) { return call->sequence >= 0; });
}

/// Without launches a call may seem to lie in the next step on some ranks only. If all ranks have
/// the same steps and as many calls, plain order is then the surer guide.
inline bool order_beats_steps(capture_logs const& capture, std::vector<call_run> const& runs) {
    auto const& first = *capture.logs[runs.front().member];
    return std::all_of(runs.begin(), runs.end(), [&](call_run const& run) {
        auto const& log = *capture.logs[run.member];
        return !log.has_launches && run.calls.size() == runs.front().calls.size() &&
               std::ranges::equal(log.steps, first.steps, {}, &logged_step::number,
                                  &logged_step::number);
    });
}

RUNLENS_INLINE std::map<std::string_view, std::set<std::size_t>>
group_members(capture_logs const& capture) {
    std::map<std::string_view, std::set<std::size_t>> groups;
    for (std::size_t member = 0; member < capture.logs.size(); ++member) {
        for (auto const& series : capture.logs[member]->series) {
            groups[series.group].insert(member);
        }
    }
    return groups;
}

/// The ranks that send and receive, if they are known. In a group of two, the peer is the other.
inline std::optional<std::pair<std::int64_t, std::int64_t>>
route_of(capture_logs const& capture, call_run const& run, std::set<std::size_t> const& group) {
    auto peer = run.series->peer;
    if (!peer && run.series->group_size == 2 && group.size() == 2) {
        peer = capture.ranks[*group.begin() == run.member ? *group.rbegin() : *group.begin()];
    }
    if (!peer || run.series->pattern == collective_pattern::send_or_receive) {
        return std::nullopt;
    }
    auto const own = capture.ranks[run.member];
    return run.series->pattern == collective_pattern::send ? std::pair{own, *peer}
                                                           : std::pair{*peer, own};
}

/// The series that may match one another. Groups are never mixed.
inline std::vector<std::vector<call_run>> comparable_runs(capture_logs const& capture) {
    std::map<std::tuple<std::string_view, std::string_view, std::string_view>,
             std::vector<call_run>>
        collectives;
    std::map<std::pair<std::string_view, std::pair<std::int64_t, std::int64_t>>,
             std::vector<call_run>>
        transfers;
    std::vector<std::vector<call_run>> all;
    auto const groups = group_members(capture);
    for (std::size_t member = 0; member < capture.logs.size(); ++member) {
        for (auto const& series : capture.logs[member]->series) {
            call_run run{member, &series};
            for (auto const& call : series.calls) {
                run.calls.push_back(&call);
            }
            if (!is_point_to_point(series.pattern)) {
                collectives[{series.group, series.name, series.kind}].push_back(std::move(run));
            } else if (auto const route = route_of(capture, run, groups.at(series.group))) {
                transfers[{series.group, *route}].push_back(std::move(run));
            } else {
                all.push_back({std::move(run)});
            }
        }
    }
    for (auto& [key, runs] : collectives) {
        all.push_back(std::move(runs));
    }
    for (auto& [key, runs] : transfers) {
        all.push_back(std::move(runs));
    }
    return all;
}

RUNLENS_INLINE void for_each_collective(capture_logs const& capture,
                                        collective_visitor const& visit) {
    for (auto const& runs : comparable_runs(capture)) {
        if (std::all_of(runs.begin(), runs.end(), has_sequence_numbers)) {
            match_by_sequence(runs, visit);
        } else if (order_beats_steps(capture, runs)) {
            match_by_order(runs, visit);
        } else {
            match_by_step(runs, visit);
        }
    }
}

} // namespace runlens::detail
