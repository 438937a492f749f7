#pragma once

// Which members hold the others up, and whether that is their own doing.

#include <runlens/analysis/detail/start_up_steps.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/job/collectives/detail/wait_ledger.hpp>
#include <runlens/job/stragglers/detail/recurrence.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

namespace runlens::detail {

/// What it takes to name a member.
struct straggler_standard {
    double least_share = 0; ///< Of the members' time, that its lateness must cost them.
    double most_chance = 0; ///< That a member of a healthy job would look as bad.
};

enum class lateness_kind {
    own,       ///< The lateness recurs, and no wait elsewhere explains it.
    passed_on, ///< The member had itself been kept waiting.
    unproven,  ///< The lateness matters, and there are too few rounds to tell it from chance.
};

struct late_member {
    std::size_t member = 0;
    lateness_kind kind = lateness_kind::own;
    double cost = 0;                     ///< What the others waited for it, in nanoseconds.
    double lateness = 0;                 ///< Summed over the rounds.
    std::set<std::int64_t> late_steps{}; ///< As in `member_history`.
    std::int64_t steps = 0;              ///< 0 unless the rounds were steps.
    bool is_slow_stage = false;
    std::set<std::size_t> const* peers = nullptr; ///< With the member itself.
};

inline double time_of(capture_logs const& capture, std::set<std::size_t> const& members) {
    double time = 0;
    for (auto const member : members) {
        time += static_cast<double>(length(capture.logs[member]->span));
    }
    return time;
}

inline bool has_quorum(wait_circle const& circle) {
    return !circle.rounds.empty() && 2 * std::ssize(circle.members) > circle.full_size;
}

inline std::vector<double> charges_of(std::span<wait_round const> rounds) {
    std::vector<double> charges;
    for (auto const& round : rounds) {
        charges.push_back(round.charge);
    }
    return charges;
}

/// The profiler starts at another moment on each rank, so the first step's waiting can dwarf a
/// straggler's. Two steps must be left to show any noise.
inline std::span<wait_round const> without_start_up(std::span<wait_round const> steps) {
    return steps.subspan(steps.size() > 2 && count_start_up_steps(charges_of(steps)) > 0 ? 1 : 0);
}

/// The members whose lateness matters, and either recurs too often for chance or explains most of
/// the waiting. `time` is that of all the `peers` in all the `rounds`, which are not empty.
inline std::vector<late_member> late_in(std::span<wait_round const> rounds, bool are_steps,
                                        std::set<std::size_t> const& peers, double time,
                                        straggler_standard standard) {
    double const least_charge = standard.least_share * time / static_cast<double>(rounds.size());
    auto const histories =
        histories_in(are_steps ? without_start_up(rounds) : rounds, least_charge);
    auto const noise = noise_of(histories);
    std::vector<late_member> found;
    for (auto const& [member, history] : histories) {
        auto const& lateness = history.lateness;
        // The mean takes in rare stalls, and the median passes over those of other members. Times
        // the members, lateness is the charge of a slow member, or of all that are slow together.
        double const charge =
            std::max(mean_of(lateness), lower_median(lateness)) * static_cast<double>(peers.size());
        if (charge <= 0 || charge < least_charge) {
            continue;
        }
        // Collectives differ too much among themselves for their sizes to be averaged.
        bool const recurs = (are_steps ? chance_over_steps(history, noise)
                                       : chance_of_count(history)) <= standard.most_chance;
        auto const late = std::ssize(history.late_steps);
        // One bad step is no pattern, but without steps nothing shows that it is only one.
        bool const may_recur = are_steps ? late > 1 && 2 * late > history.costly
                                         : 2 * charge > mean_of(charges_of(rounds));
        if (recurs || may_recur) {
            found.push_back({.member = member,
                             .kind = recurs ? lateness_kind::own : lateness_kind::unproven,
                             .lateness = mean_of(lateness) * static_cast<double>(rounds.size()),
                             .late_steps = history.late_steps,
                             .steps = are_steps ? std::ssize(lateness) : 0,
                             .peers = &peers});
        }
    }
    return found;
}

/// Whether, in the steps in which the member was late, it did elsewhere most of the waiting that it
/// was spared in this circle: in another circle, or by a pipeline's schedule. A member that is slow
/// itself waits less than its peers everywhere.
inline bool was_kept_waiting(late_member const& late, wait_circle const& circle,
                             wait_ledger const& ledger) {
    double spared_here = 0;
    double more_elsewhere = 0;
    for (auto const step : late.late_steps) {
        double const own_here = circle.by_member.at(late.member).stalled.at(step);
        double const own_elsewhere = ledger.accounts[late.member].stalled.at(step) - own_here;
        for (auto const& [peer, part] : circle.by_member) {
            if (auto const here = part.stalled.find(step); here != part.stalled.end()) {
                spared_here += here->second - own_here;
                more_elsewhere +=
                    own_elsewhere - (ledger.accounts[peer].stalled.at(step) - here->second);
            }
        }
    }
    return 2 * more_elsewhere > std::max(spared_here, 0.0);
}

inline bool is_by_schedule(late_member const& late, wait_ledger const& ledger) {
    return late.kind == lateness_kind::passed_on && ledger.accounts[late.member].is_in_pipeline;
}

/// `circle` must have a quorum.
inline std::vector<late_member> late_in(wait_circle const& circle, capture_logs const& capture,
                                        wait_ledger const& ledger, straggler_standard standard) {
    auto found = late_in(in_order(circle.rounds), ledger.rounds_are_steps, circle.members,
                         time_of(capture, circle.members), standard);
    for (auto& late : found) {
        late.cost = circle.by_member.at(late.member).charge;
        if (was_kept_waiting(late, circle, ledger)) {
            late.kind = lateness_kind::passed_on;
        }
    }
    return found;
}

} // namespace runlens::detail
