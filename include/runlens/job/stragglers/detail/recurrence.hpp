#pragma once

// Whether a member's lateness recurs too often for chance.
//
// In a healthy job the members are alike, so in each round any of them is as likely to be late as
// any other. Each test gives the chance that a member of such a job would look as bad as this one:
//
// - The count asks how often the member was the latest, in the rounds whose waiting matters. It
//   sees a member that stalls now and then.
// - The size asks whether its mean lateness is above zero. It sees a steady delay within a few
//   steps, and members that are slow together and take turns to be the latest.

#include <runlens/core/detail/distributions.hpp>
#include <runlens/core/detail/statistics.hpp>
#include <runlens/job/collectives/detail/wait_ledger.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <vector>

namespace runlens::detail {

/// One member's part in some rounds. A round is costly if its waiting matters.
struct member_history {
    std::vector<double> lateness{}; ///< In each round that it took part in.
    std::int64_t costly = 0;        ///< How many of those were costly.
    std::int64_t latest = 0;        ///< The costly ones in which it was the latest of all.
    double latest_by_chance = 0;    ///< What `latest` would be on average in a healthy job.
    /// The steps of the costly rounds in which it was later than the mean member.
    std::set<std::int64_t> late_steps{};
};

/// By member.
using member_histories = std::map<std::size_t, member_history>;

/// A round whose charge is at least `least_charge` is costly.
inline member_histories histories_in(std::span<wait_round const> rounds, double least_charge) {
    member_histories histories;
    for (auto const& round : rounds) {
        bool const is_costly = round.charge > 0 && round.charge >= least_charge;
        auto const latest = std::ranges::max_element(
            round.lateness, {}, [](auto const& entry) { return entry.second; });
        for (auto const& [member, lateness] : round.lateness) {
            auto& history = histories[member];
            history.lateness.push_back(lateness);
            if (is_costly) {
                ++history.costly;
                history.latest_by_chance += 1 / static_cast<double>(round.lateness.size());
            }
            if (is_costly && lateness > 0) {
                history.late_steps.insert(round.step);
                history.latest += member == latest->first ? 1 : 0;
            }
        }
    }
    return histories;
}

/// The exact binomial test.
inline double chance_of_count(member_history const& history) {
    if (history.costly == 0) {
        return 1;
    }
    return binomial_tail(history.latest, history.costly,
                         history.latest_by_chance / static_cast<double>(history.costly));
}

/// How lateness varies from one round to the next.
struct round_noise {
    double variance = 0;
    double degrees_of_freedom = 0;
};

inline round_noise noise_of(member_history const& history) {
    auto const degrees = static_cast<double>(history.lateness.size()) - 1;
    return {degrees > 0 ? variance_of(history.lateness) : 0, degrees};
}

/// Of all the members together. The lateness of a round adds up to 0, so one member's follows from
/// the others', and adds no degrees of freedom.
inline round_noise noise_of(member_histories const& histories) {
    double squares = 0;
    double degrees = 0;
    for (auto const& [member, history] : histories) {
        auto const own = noise_of(history);
        squares += own.variance * own.degrees_of_freedom;
        degrees += own.degrees_of_freedom;
    }
    return degrees == 0 ? round_noise{}
                        : round_noise{squares / degrees,
                                      degrees - degrees / static_cast<double>(histories.size())};
}

/// Student's one-sided test.
inline double chance_of_size(member_history const& history, round_noise noise) {
    double const mean = mean_of(history.lateness);
    auto const rounds = static_cast<double>(history.lateness.size());
    if (rounds < 2 || mean <= 0) {
        return 1;
    }
    return noise.variance == 0
               ? 0
               : student_tail(mean / std::sqrt(noise.variance / rounds), noise.degrees_of_freedom);
}

/// Taking the better of two tests doubles the chance of a false alarm, at most (Bonferroni).
inline double chance_of_either(double chance, double other_chance) {
    return 2 * std::min(chance, other_chance);
}

/// Both tests, for rounds that are steps. A few steps tell little of one member's noise, so the
/// size is also held against `shared`, that of all the members, or against its own if that is
/// greater.
inline double chance_over_steps(member_history const& history, round_noise shared) {
    auto const own = noise_of(history);
    shared.variance = std::max(shared.variance, own.variance);
    return chance_of_either(
        chance_of_count(history),
        chance_of_either(chance_of_size(history, own), chance_of_size(history, shared)));
}

} // namespace runlens::detail
