#pragma once

// Who waited for whom, kept by circle and by round.
//
// A circle is a set of ranks that share collectives, in one process group or in several. A round is
// a step; in a capture with fewer than two steps, it is a single collective. Rounds are what
// lateness must recur over, since the collectives of one step are not independent.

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

/// One member's part in one round, or in several. Times are nanoseconds.
struct arrivals {
    std::int64_t collectives = 0;
    std::int64_t last = 0;
    double last_by_chance = 0; ///< How often it would be last if arrivals were random.
    double charge = 0;         ///< What the others waited when it was last.
    double lateness = 0;       ///< How much less it waited than the mean member.
};

inline arrivals& operator+=(arrivals& total, arrivals const& more) {
    total.collectives += more.collectives;
    total.last += more.last;
    total.last_by_chance += more.last_by_chance;
    total.charge += more.charge;
    total.lateness += more.lateness;
    return total;
}

struct wait_round {
    boost::container::flat_map<std::size_t, arrivals> by_member{};
    double charge = 0;       ///< Of all members.
    double exposed_wait = 0; ///< The part of that which no computation hid.
};

struct wait_circle {
    std::set<std::size_t> members{};
    std::int64_t full_size = 0; ///< With the members whose traces are missing.
    std::map<std::int64_t, wait_round> rounds{};
    /// For each member, the time that the circle's calls stalled it, matched or not.
    std::map<std::size_t, double> stalled{};
};

struct member_account {
    rank_waits waits{};
    std::map<std::int64_t, nanoseconds> wait_by_step{};
    std::map<std::size_t, double> waited_for{}; ///< By the member that was last.
    double stalled = 0;                         ///< By all of its calls.
    bool is_in_pipeline = false;                ///< It sends or receives.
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
        for (std::size_t member = 0; member < capture.logs.size(); ++member) {
            rounds_are_steps = rounds_are_steps || capture.logs[member]->steps.size() >= 2;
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

    void open_series(std::size_t member, collective_series const& series, std::int64_t world_size) {
        double stalled = 0;
        for (auto const& call : series.calls) {
            stalled += static_cast<double>(call.stalled);
        }
        accounts[member].stalled += stalled;
        if (is_point_to_point(series.pattern)) {
            accounts[member].is_in_pipeline = true;
            return;
        }
        auto& circle = circle_of(series);
        circle.stalled[member] += stalled;
        circle.full_size = std::max(circle.full_size, series.group_size.value_or(world_size));
    }

    void charge_last_arrival(participants const& members, collective_waits const& outcome) {
        auto const& last = members[outcome.last];
        auto& round = circle_of(*last.series)
                          .rounds[rounds_are_steps ? last.call->position.step : collectives_++];
        nanoseconds charge = 0;
        for (auto const wait : outcome.waits) {
            charge = saturating_add(charge, wait);
        }
        auto const count = static_cast<double>(members.size());
        for (std::size_t i = 0; i < members.size(); ++i) {
            auto const wait = outcome.waits[i];
            bool const is_charged = i == outcome.last && charge > 0;
            round.by_member[members[i].member] +=
                {.collectives = 1,
                 .last = is_charged ? 1 : 0,
                 .last_by_chance = 1 / count,
                 .charge = is_charged ? static_cast<double>(charge) : 0,
                 .lateness = static_cast<double>(charge) / count - static_cast<double>(wait)};
            round.exposed_wait += static_cast<double>(std::min(wait, members[i].call->stalled));
        }
        round.charge += static_cast<double>(charge);
        auto& waits = accounts[last.member].waits;
        waits.arrived_last += charge > 0 ? 1 : 0;
        waits.charged_ns = saturating_add(waits.charged_ns, charge);
    }

    std::map<std::string_view, std::size_t> circle_of_group_;
    std::int64_t collectives_ = 0;
};

} // namespace runlens::detail
