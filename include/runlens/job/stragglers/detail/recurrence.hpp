#pragma once

// Whether one rank's lateness recurs too often for chance. Each test gives the chance that a rank
// of a healthy job would look so bad.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/job/collectives/detail/wait_ledger.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace runlens::detail {

/// One job in a hundred may have some rank this late by chance.
inline constexpr double tolerated_false_accusations = 0.01;

/// One member in one round.
struct round_result {
    arrivals own{};
    double round_charge = 0; ///< Of all members.
    bool was_latest = false; ///< No other member had as much lateness.
    std::size_t members = 0;
};

/// The costliest round comes first.
using round_history = std::span<round_result const>;

inline arrivals total_of(round_history rounds) {
    arrivals total;
    for (auto const& round : rounds) {
        total += round.own;
    }
    return total;
}

/// How many collectives are worth one independent trial. A rank that is slow in one step is last at
/// all of that step's collectives, and the spread between rounds shows how far that is so.
inline double collectives_per_trial(round_history rounds, arrivals const& total) {
    auto const rate = static_cast<double>(total.last) / static_cast<double>(total.collectives);
    if (rounds.size() < 2 || total.last == 0 || total.last == total.collectives) {
        return 1;
    }
    double spread = 0;
    for (auto const& round : rounds) {
        double const expected = static_cast<double>(round.own.collectives) * rate;
        spread +=
            std::pow(static_cast<double>(round.own.last) - expected, 2) / (expected * (1 - rate));
    }
    auto const count = static_cast<double>(rounds.size());
    return std::clamp(spread / (count - 1), 1.0, static_cast<double>(total.collectives) / count);
}

/// For a rank that is slow all the time.
inline double chance_of_being_last(round_history rounds) {
    auto const total = total_of(rounds);
    auto const trials = [scale = collectives_per_trial(rounds, total)](std::int64_t count) {
        return std::llround(static_cast<double>(count) / scale);
    };
    return binomial_tail(trials(total.last), trials(total.collectives),
                         total.last_by_chance / static_cast<double>(total.collectives));
}

/// For a rank that stalls now and then: it is the latest in the rounds that cost most. Each
/// number of rounds that cost clearly more than the rest is tried, and the chance is raised to pay
/// for that.
inline double chance_of_causing_the_worst(round_history rounds) {
    constexpr std::size_t most_rounds_tried = 64;
    constexpr double rounds_tried_for_free = 4;
    constexpr double clearly_more = 1.1;
    constexpr double far_more = 4;
    constexpr double price_of_a_plain_gap = 2; // There is seldom more than one to try.
    auto const tries = static_cast<double>(std::min(rounds.size(), most_rounds_tried));
    double const price = 1 + std::log2(std::max(tries / rounds_tried_for_free, 1.0));
    double least = price;
    double by_chance = 0;
    std::int64_t latest = 0;
    for (std::size_t i = 0; i < rounds.size(); ++i) {
        latest += rounds[i].was_latest ? 1 : 0;
        by_chance += 1 / static_cast<double>(rounds[i].members);
        auto const tried = i + 1;
        auto const ends_in_gap = [&](double factor) {
            return tried < rounds.size() && tried <= most_rounds_tried &&
                   rounds[i].round_charge > factor * rounds[tried].round_charge;
        };
        if (tried == rounds.size() || ends_in_gap(clearly_more)) {
            double const chance = binomial_tail(latest, static_cast<std::int64_t>(tried),
                                                by_chance / static_cast<double>(tried));
            least = std::min(
                least,
                chance * (ends_in_gap(far_more) ? std::min(price, price_of_a_plain_gap) : price));
        }
    }
    return least;
}

/// Student's test that the mean of `lateness` is above zero. It sees ranks that are slow together
/// and take turns to be last, and a steady delay in fewer steps than counting needs.
inline double chance_of_steady_lateness(std::span<double const> lateness) {
    constexpr std::size_t fewest_rounds = 3;
    if (lateness.size() < fewest_rounds || mean_of(lateness) <= 0) {
        return 1;
    }
    auto const count = static_cast<double>(lateness.size());
    double const error = std::sqrt(variance_of(lateness) / count);
    return error == 0 ? 0 : student_tail(mean_of(lateness) / error, count - 1);
}

/// The rounds less one that cost far more than any other, as the one in which the profiler starts
/// often does.
inline round_history without_freak_round(round_history rounds) {
    constexpr double far_more = 2;
    constexpr std::size_t fewest_left = 3;
    bool const has_freak =
        rounds.size() > fewest_left && rounds[0].round_charge > far_more * rounds[1].round_charge;
    return rounds.subspan(has_freak ? 1 : 0);
}

inline std::vector<double> lateness_in(round_history rounds) {
    std::vector<double> lateness;
    for (auto const& round : rounds) {
        lateness.push_back(round.own.lateness);
    }
    return lateness;
}

/// Student's test, with and without a freak round.
inline double chance_of_steady_lateness(round_history rounds) {
    constexpr double price_of_two_tries = 2;
    return price_of_two_tries *
           std::min(chance_of_steady_lateness(lateness_in(rounds)),
                    chance_of_steady_lateness(lateness_in(without_freak_round(rounds))));
}

/// How much the lateness of a circle's members varies from one round to the next.
struct lateness_noise {
    double squares = 0;
    double degrees_of_freedom = 0;

    void add(round_history rounds) {
        if (auto const lateness = lateness_in(without_freak_round(rounds)); lateness.size() > 1) {
            squares += variance_of(lateness) * static_cast<double>(lateness.size() - 1);
            degrees_of_freedom += static_cast<double>(lateness.size() - 1);
        }
    }
};

/// The chance that such noise alone makes one member this late on average. It is 0 if too few
/// rounds show the noise to say.
inline double chance_under_noise(round_history rounds, lateness_noise const& noise) {
    constexpr double fewest_degrees = 2;
    // The lateness of one round adds up to 0, so one member's follows from the others'.
    auto const members = static_cast<double>(rounds.front().members);
    double const degrees = noise.degrees_of_freedom * (members - 1) / members;
    if (degrees < fewest_degrees || noise.squares == 0) {
        return 0;
    }
    auto const lateness = lateness_in(without_freak_round(rounds));
    double const variance = noise.squares / noise.degrees_of_freedom;
    return student_tail(
        mean_of(lateness) / std::sqrt(variance / static_cast<double>(lateness.size())), degrees);
}

} // namespace runlens::detail
