#pragma once

// Which members of a circle hold the others up, and whether that is their own doing.

#include <runlens/job/collectives/detail/wait_ledger.hpp>
#include <runlens/job/stragglers/detail/recurrence.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace runlens::detail {

enum class lateness_kind {
    own,       ///< It recurs, and no wait elsewhere explains it.
    passed_on, ///< It recurs, but the member had itself been kept waiting.
    unproven,  ///< It matters, and there are too few rounds to tell it from chance.
};

struct late_member {
    std::size_t member = 0;
    lateness_kind kind = lateness_kind::own;
    double cost = 0;     ///< What the others waited for it, in nanoseconds.
    double lateness = 0; ///< How much less it waited than the mean member.
    std::int64_t late_steps = 0;
    std::int64_t steps = 0; ///< 0 unless the rounds were steps.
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

/// Each member's rounds, the costliest first.
inline std::map<std::size_t, std::vector<round_result>> histories_in(wait_circle const& circle) {
    std::vector<wait_round const*> rounds;
    for (auto const& [number, round] : circle.rounds) {
        rounds.push_back(&round);
    }
    std::stable_sort(rounds.begin(), rounds.end(),
                     [](auto const* a, auto const* b) { return a->charge > b->charge; });
    std::map<std::size_t, std::vector<round_result>> histories;
    for (auto const* const round : rounds) {
        auto const latest = std::ranges::max_element(
            round->by_member, {}, [](auto const& entry) { return entry.second.lateness; });
        for (auto const& [member, own] : round->by_member) {
            histories[member].push_back({own, round->charge,
                                         member == latest->first && own.lateness > 0,
                                         std::max<std::size_t>(round->by_member.size(), 2)});
        }
    }
    return histories;
}

/// What the rounds would add up to if the costliest had been like the rest. One bad round, such as
/// a late start, makes no straggler.
inline arrivals usual_total(round_history rounds) {
    constexpr std::size_t fewest_rounds = 3;
    if (rounds.size() < fewest_rounds) {
        return total_of(rounds);
    }
    auto total = total_of(rounds.subspan(1));
    auto const scale = static_cast<double>(rounds.size()) / static_cast<double>(rounds.size() - 1);
    total.charge *= scale;
    total.lateness *= scale;
    return total;
}

/// What the member's charge would be if every round were like its median one.
inline double steady_charge(round_history rounds) {
    std::vector<double> charges;
    for (auto const& round : rounds) {
        charges.push_back(round.own.charge);
    }
    std::sort(charges.begin(), charges.end());
    return charges[(charges.size() - 1) / 2] * static_cast<double>(charges.size());
}

/// In how many rounds the member was late by more than a trifle of what it usually is.
inline std::int64_t rounds_clearly_late(round_history rounds) {
    constexpr double trifle = 0.1;
    double const mean = total_of(rounds).lateness / static_cast<double>(rounds.size());
    return std::ranges::count_if(rounds, [least = std::max(trifle * mean, 0.0)](auto const& round) {
        return round.own.lateness > least;
    });
}

/// Members that are about as late as the latest get their mean lateness, so that noise does not
/// lift only some of them over the threshold.
inline std::map<std::size_t, double>
levelled_lateness(std::map<std::size_t, std::vector<round_result>> const& histories) {
    std::map<std::size_t, double> lateness;
    double greatest = 0;
    for (auto const& [member, rounds] : histories) {
        lateness[member] = usual_total(rounds).lateness;
        greatest = std::max(greatest, lateness[member]);
    }
    std::vector<double> alike;
    for (auto const& [member, own] : lateness) {
        if (own > greatest / 2) {
            alike.push_back(own);
        }
    }
    double const level = alike.empty() ? 0 : mean_of(alike);
    for (auto& [member, own] : lateness) {
        own = own > greatest / 2 ? level : own;
    }
    return lateness;
}

class circle_judge {
public:
    circle_judge(capture_logs const& capture, wait_ledger const& ledger, wait_circle const& circle,
                 double least_share)
        : capture_{&capture}, ledger_{&ledger}, circle_{&circle},
          least_charge_{least_share * time_of(capture, circle.members)},
          size_{static_cast<double>(circle.members.size())} {}

    [[nodiscard]] std::vector<late_member> late_members() const {
        std::vector<late_member> found;
        auto const histories = histories_in(*circle_);
        lateness_noise noise;
        for (auto const& [member, rounds] : histories) {
            noise.add(rounds);
        }
        auto const lateness = levelled_lateness(histories);
        for (auto const& [member, rounds] : histories) {
            bool const is_proven = recurs(rounds, lateness.at(member), noise);
            if (!is_proven && !is_suspect(rounds)) {
                continue;
            }
            auto const total = total_of(rounds);
            late_member late{.member = member,
                             .kind = is_proven ? lateness_kind::own : lateness_kind::unproven,
                             .cost = total.charge,
                             .lateness = total.lateness,
                             .peers = &circle_->members};
            if (was_kept_waiting(member, rounds)) {
                late.kind = lateness_kind::passed_on;
            }
            if (ledger_->rounds_are_steps) {
                late.steps = std::ssize(rounds);
                late.late_steps = rounds_clearly_late(rounds);
            }
            found.push_back(late);
        }
        return found;
    }

private:
    static std::int64_t rounds_late(round_history rounds) {
        return std::ranges::count_if(rounds,
                                     [](auto const& round) { return round.own.lateness > 0; });
    }

    /// For one slow rank this is its charge. For several it is the charge of all of them together.
    [[nodiscard]] bool lateness_matters(double lateness) const {
        return lateness > 0 && lateness * size_ >= least_charge_;
    }

    [[nodiscard]] bool charge_matters(double charge) const {
        return charge > 0 && charge >= least_charge_;
    }

    /// A rank that is a little slow in one step is last at all of that step's collectives, so over
    /// a few steps counting is not enough: the lateness must also stand out from the steps' noise.
    /// Nor do being last by a hair and a few chance pauses add up to a fault.
    [[nodiscard]] bool is_always_slow(round_history rounds, lateness_noise const& noise) const {
        if (!ledger_->rounds_are_steps) {
            return charge_matters(usual_total(rounds).charge);
        }
        return charge_matters(steady_charge(rounds)) &&
               chance_under_noise(rounds, noise) * size_ <= tolerated_false_accusations;
    }

    [[nodiscard]] bool recurs(round_history rounds, double lateness,
                              lateness_noise const& noise) const {
        auto const tolerated =
            tolerated_false_accusations / static_cast<double>(capture_->logs.size());
        auto const usual = usual_total(rounds);
        return (is_always_slow(rounds, noise) && chance_of_being_last(rounds) <= tolerated) ||
               (charge_matters(usual.charge) && chance_of_causing_the_worst(rounds) <= tolerated) ||
               (lateness_matters(lateness) && chance_of_steady_lateness(rounds) <= tolerated);
    }

    /// Without steps, nothing shows that the costliest round is not how every step goes.
    [[nodiscard]] bool is_suspect(round_history rounds) const {
        constexpr double most_of_the_charge = 2.0 / 3;
        double all_charges = 0;
        for (auto const& round : rounds) {
            all_charges += round.round_charge;
        }
        auto const total = total_of(rounds);
        return lateness_matters(
                   (ledger_->rounds_are_steps ? usual_total(rounds) : total).lateness) &&
               (2 * rounds_late(rounds) > std::ssize(rounds) ||
                total.charge > most_of_the_charge * all_charges);
    }

    /// A member that is slow itself waits less than its peers do. One that is late because it was
    /// held up, in this circle or in another or by a pipeline's schedule, does not.
    [[nodiscard]] bool was_kept_waiting(std::size_t member, round_history rounds) const {
        constexpr double least_own_part = 1.0 / 3;
        constexpr double least_exposed_part = 0.25;
        auto const usual = usual_total(rounds);
        if (usual.lateness * size_ < least_own_part * usual.charge) {
            return true;
        }
        auto const here = [&](std::size_t one) {
            auto const entry = circle_->stalled.find(one);
            return entry == circle_->stalled.end() ? 0 : entry->second;
        };
        auto const elsewhere = [&](std::size_t one) {
            return ledger_->accounts[one].stalled - here(one);
        };
        double const spared_here = std::max(-beyond_mean_member(member, here),
                                            least_exposed_part * usual.lateness / steps_of(member));
        return beyond_mean_member(member, elsewhere) >= spared_here / 2;
    }

    /// For one step, since the members may have recorded different numbers of them.
    template <class Measure>
    [[nodiscard]] double beyond_mean_member(std::size_t member, Measure measure) const {
        double sum = 0;
        for (auto const one : circle_->members) {
            sum += measure(one) / steps_of(one);
        }
        return measure(member) / steps_of(member) - sum / size_;
    }

    [[nodiscard]] double steps_of(std::size_t member) const {
        return std::max(static_cast<double>(capture_->logs[member]->steps.size()), 1.0);
    }

    capture_logs const* capture_;
    wait_ledger const* ledger_;
    wait_circle const* circle_;
    double least_charge_;
    double size_;
};

} // namespace runlens::detail
