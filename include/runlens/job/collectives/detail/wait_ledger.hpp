#pragma once

// Who waited for whom, kept by circle and by round.
//
// A circle is a set of ranks that share collectives, in one process group or in several. A round is
// a step; unless the collectives lie in two steps or more, it is a single collective. Rounds are
// what lateness must recur over, since the collectives of one step are not independent.

#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/collectives/detail/collective_waits.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <boost/container/flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// Times are nanoseconds, here and below.
struct wait_round {
    std::int64_t step = 0; ///< Always 0 unless the rounds are steps.
    /// By member: how much less it waited than the mean member. These add up to 0.
    boost::container::flat_map<std::size_t, double> lateness{};
    double charge = 0;       ///< What all the members waited.
    double exposed_wait = 0; ///< The part of that which no computation hid.
};

/// How long calls stalled a member, matched or not, by `wait_round::step`.
using stalls_by_step = boost::container::flat_map<std::int64_t, double>;

/// One member's part in all of a circle's calls.
struct circle_part {
    std::int64_t matched = 0;
    double charge = 0; ///< What the others waited when it was last.
    stalls_by_step stalled{};
};

struct wait_circle {
    std::set<std::size_t> members{};
    std::int64_t full_size = 0; ///< With the members whose traces are missing.
    std::map<std::int64_t, wait_round> rounds{};
    std::map<std::size_t, circle_part> by_member{};
};

inline std::vector<wait_round> in_order(std::map<std::int64_t, wait_round> const& rounds) {
    std::vector<wait_round> ordered;
    for (auto const& [number, round] : rounds) {
        ordered.push_back(round);
    }
    return ordered;
}

/// Steps that were found from what repeats have no numbers that the ranks share, and place no call.
inline bool has_calls_in_several_steps(collective_log const& log) {
    return log.steps.size() > 1 && std::ranges::any_of(log.series, [](auto const& series) {
               return series.calls.front().position.step != series.calls.back().position.step;
           });
}

struct member_account {
    rank_waits waits{};
    std::map<std::int64_t, nanoseconds> wait_by_step{};
    std::map<std::size_t, double> waited_for{}; ///< By the member that was last.
    stalls_by_step stalled{};                   ///< By all of its calls.
    bool is_in_pipeline = false;                ///< The rank sends or receives.
};

class wait_ledger {
public:
    explicit wait_ledger(capture_logs const& capture) : accounts(capture.logs.size()) {
        std::map<std::set<std::size_t>, std::size_t> by_members;
        for (auto const& [group, members] : group_members(capture)) {
            auto const [entry, is_new] = by_members.try_emplace(members, circles.size());
            if (is_new) {
                circles.push_back({members});
            }
            circle_of_group_[group] = entry->second;
        }
        rounds_are_steps = std::ranges::any_of(
            capture.logs, [](auto const* log) { return has_calls_in_several_steps(*log); });
        for (std::size_t member = 0; member < capture.logs.size(); ++member) {
            for (auto const& series : capture.logs[member]->series) {
                open_series(member, series, capture.world_size.value_or(std::ssize(accounts)));
            }
        }
    }

    /// A send and its receive wait for each other by design, so nobody is charged for them.
    void add(participants const& members, collective_waits const& outcome) {
        auto const last = members[outcome.last].member;
        for (std::size_t i = 0; i < members.size(); ++i) {
            auto& account = accounts[members[i].member];
            auto const wait = outcome.waits[i];
            ++account.waits.matched;
            account.waits.wait_ns = saturating_add(account.waits.wait_ns, wait);
            account.waited_for[last] += static_cast<double>(wait);
            if (auto const [step, side] = members[i].call->position; side == step_side::inside) {
                account.wait_by_step[step] = saturating_add(account.wait_by_step[step], wait);
            }
        }
        if (!is_point_to_point(members.front().series->pattern)) {
            charge_last_arrival(members, outcome);
        }
    }

    std::vector<member_account> accounts;
    std::vector<wait_circle> circles;
    bool rounds_are_steps = false;

private:
    wait_circle& circle_of(collective_series const& series) {
        return circles[circle_of_group_.at(series.group)];
    }

    [[nodiscard]] std::int64_t step_of(collective_call const& call) const {
        return rounds_are_steps ? call.position.step : 0;
    }

    void add_stalls(stalls_by_step& stalls, collective_series const& series) const {
        for (auto const& call : series.calls) {
            stalls[step_of(call)] += static_cast<double>(call.stalled);
        }
    }

    void open_series(std::size_t member, collective_series const& series, std::int64_t world_size) {
        add_stalls(accounts[member].stalled, series);
        if (is_point_to_point(series.pattern)) {
            accounts[member].is_in_pipeline = true;
            return;
        }
        auto& circle = circle_of(series);
        add_stalls(circle.by_member[member].stalled, series);
        circle.full_size = std::max(circle.full_size, series.group_size.value_or(world_size));
    }

    void charge_last_arrival(participants const& members, collective_waits const& outcome) {
        auto const& last = members[outcome.last];
        auto& circle = circle_of(*last.series);
        auto& round = circle.rounds[rounds_are_steps ? last.call->position.step : collectives_++];
        round.step = step_of(*last.call);
        nanoseconds charge = 0;
        for (auto const wait : outcome.waits) {
            charge = saturating_add(charge, wait);
        }
        auto const count = static_cast<double>(members.size());
        for (std::size_t i = 0; i < members.size(); ++i) {
            auto const wait = outcome.waits[i];
            ++circle.by_member[members[i].member].matched;
            round.lateness[members[i].member] +=
                static_cast<double>(charge) / count - static_cast<double>(wait);
            round.exposed_wait += static_cast<double>(std::min(wait, members[i].call->stalled));
        }
        round.charge += static_cast<double>(charge);
        circle.by_member[last.member].charge += static_cast<double>(charge);
        auto& waits = accounts[last.member].waits;
        waits.arrived_last += charge > 0 ? 1 : 0;
        waits.charged_ns = saturating_add(waits.charged_ns, charge);
    }

    std::map<std::string_view, std::size_t> circle_of_group_;
    std::int64_t collectives_ = 0;
};

} // namespace runlens::detail
