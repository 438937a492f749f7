#pragma once

// Who holds up whom.

#include <runlens/job/collective_results.hpp>
#include <runlens/job/detail/collective_matching.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The chance of `successes` or more in `trials`, each with chance `p`, which is below 1.
inline double binomial_tail(std::int64_t successes, std::int64_t trials, double p) {
    double log_term = static_cast<double>(trials) * std::log1p(-p); // Of exactly k successes.
    double tail = 0;
    for (std::int64_t k = 0; k <= trials; ++k) {
        tail += k >= successes ? std::exp(log_term) : 0;
        log_term +=
            std::log(static_cast<double>(trials - k) / static_cast<double>(k + 1) * p / (1 - p));
    }
    return tail;
}

class straggler_judge {
public:
    straggler_judge(std::vector<collective_log const*> const& logs,
                    std::optional<std::int64_t> world_size)
        : logs_{&logs}, world_size_{world_size.value_or(std::ssize(logs))}, accounts_(logs.size()) {
    }

    void add(participants const& members) {
        if (members.size() < 2) {
            return;
        }
        auto const& last = last_arrival(members);
        auto const others = static_cast<double>(members.size() - 1);
        bool const has_quorum =
            2 * std::ssize(members) > last.series->group_size.value_or(world_size_);
        auto& group = groups_[last.series->group];
        bool const is_new_group = group.size() < members.size();
        bool const is_decided =
            std::any_of(members.begin(), members.end(), [&](auto const& member) {
                return member.call->duration > last.call->duration;
            });
        nanoseconds charge = 0;
        for (auto const& member : members) {
            auto& account = accounts_[member.rank];
            auto const wait = member.call->duration - last.call->duration;
            charge = saturating_add(charge, wait);
            ++account.waits.matched;
            account.waits.wait_ns = saturating_add(account.waits.wait_ns, wait);
            for (auto* const record : {&account.overall, &account.by_group[last.series->group]}) {
                ++record->collectives;
                record->last += &member == &last && is_decided ? 1 : 0;
                record->last_by_chance += 1 / (others + 1);
            }
            account.waited_for[last.rank] += static_cast<double>(wait);
            account.has_quorum = account.has_quorum || has_quorum;
            if (is_new_group) {
                group.insert(member.rank);
            }
        }
        auto& late = accounts_[last.rank];
        late.waits.arrived_last += charge > 0 ? 1 : 0;
        late.waits.charged_ns = saturating_add(late.waits.charged_ns, charge);
        late.lateness += static_cast<double>(charge) / others;
    }

    [[nodiscard]] std::vector<rank_waits> waits() const {
        std::vector<rank_waits> all;
        for (auto const& account : accounts_) {
            all.push_back(account.waits);
        }
        return all;
    }

    /// `ranks` gives the number of each log's rank.
    [[nodiscard]] straggler_report judge(std::vector<std::int64_t> const& ranks,
                                         double least_share) const {
        if (std::none_of(accounts_.begin(), accounts_.end(),
                         [](auto const& account) { return account.has_quorum; })) {
            return {.reason = ranks.size() == 1 ? "there is only one rank"
                              : groups_.empty()
                                  ? "no collective could be matched across ranks"
                                  : "no group has more than half of its members here"};
        }
        std::map<std::size_t, straggler> late;
        for (std::size_t rank = 0; rank < accounts_.size(); ++rank) {
            if (auto const share = share_of(rank, accounts_[rank].waits.charged_ns);
                share >= least_share && is_last_too_often(rank)) {
                auto const& waits = accounts_[rank].waits;
                late[rank] = {ranks[rank], waits.charged_ns, share, waits.arrived_last,
                              waits.matched};
            }
        }
        straggler_report report;
        for (auto& [rank, found] : roots_among(late)) {
            found.share = share_of(rank, found.cost_ns, found.followers.empty());
            found.causes = causes_of(rank);
            report.stragglers.push_back(std::move(found));
        }
        std::stable_sort(report.stragglers.begin(), report.stragglers.end(),
                         [](auto const& a, auto const& b) { return a.cost_ns > b.cost_ns; });
        report.verdict =
            report.stragglers.empty() ? straggler_verdict::none : straggler_verdict::straggler;
        report.rank = report.stragglers.empty() ? std::nullopt
                                                : std::optional{report.stragglers.front().rank};
        return report;
    }

private:
    struct arrivals {
        std::int64_t collectives = 0;
        std::int64_t last = 0;
        double last_by_chance = 0; ///< How often it would be last if arrivals were random.
    };

    struct rank_account {
        rank_waits waits;
        arrivals overall;
        std::map<std::string_view, arrivals> by_group;
        double lateness = 0; ///< How long a typical other member waited for it, in all.
        std::map<std::size_t, double> waited_for;
        bool has_quorum = false;
    };

    /// One job in a hundred may have some rank this late by chance. Each group is tried too, since
    /// a rank that is always last in one may never be in another.
    [[nodiscard]] bool is_last_too_often(std::size_t rank) const {
        constexpr double tolerated = 0.01;
        auto const& entry = accounts_[rank];
        auto const tries =
            accounts_.size() * (entry.by_group.size() > 1 ? entry.by_group.size() + 1 : 1);
        auto const is_unlikely = [&](arrivals const& record) {
            auto const chance = record.last_by_chance / static_cast<double>(record.collectives);
            return binomial_tail(record.last, record.collectives, chance) *
                       static_cast<double>(tries) <=
                   tolerated;
        };
        return entry.has_quorum &&
               (is_unlikely(entry.overall) ||
                std::any_of(entry.by_group.begin(), entry.by_group.end(),
                            [&](auto const& group) { return is_unlikely(group.second); }));
    }

    /// Of the time of the members of the rank's groups; or, for waits that were passed on, of all.
    [[nodiscard]] double share_of(std::size_t rank, nanoseconds charge,
                                  bool own_groups_only = true) const {
        std::set<std::size_t> members;
        for (auto const& [name, group] : groups_) {
            if (charge > 0 && (!own_groups_only || group.contains(rank))) {
                members.insert(group.begin(), group.end());
            }
        }
        nanoseconds time = 0;
        for (auto const member : members) {
            time = saturating_add(time, length((*logs_)[member]->span));
        }
        return ratio(charge, time).value_or(0);
    }

    /// The late rank that explains this one's lateness: this one waited for it half as long as it
    /// was late itself, and the reverse is much less so.
    [[nodiscard]] std::optional<std::size_t>
    leader_of(std::size_t rank, std::map<std::size_t, straggler> const& late) const {
        std::optional<std::size_t> leader;
        double longest = accounts_[rank].lateness / 2;
        for (auto const& [other, waited] : accounts_[rank].waited_for) {
            auto const& theirs = accounts_[other].waited_for;
            if (late.contains(other) && waited > longest &&
                waited > 4 * (theirs.contains(rank) ? theirs.at(rank) : 0)) {
                leader = other;
                longest = waited;
            }
        }
        return leader;
    }

    [[nodiscard]] std::map<std::size_t, straggler>
    roots_among(std::map<std::size_t, straggler> const& late) const {
        std::map<std::size_t, straggler> roots;
        for (auto const& [rank, found] : late) {
            auto root = rank;
            std::set seen{rank};
            for (auto next = leader_of(root, late); next && seen.insert(*next).second;
                 next = leader_of(root, late)) {
                root = *next;
            }
            root = leader_of(root, late) ? rank : root; // A cycle explains nothing.
            auto& entry = roots.try_emplace(root, late.at(root)).first->second;
            if (root != rank) {
                entry.cost_ns = saturating_add(entry.cost_ns, found.cost_ns);
                entry.followers.push_back(found.rank);
            }
        }
        return roots;
    }

    /// Up to three activities in which it spent the most beyond the median of the other ranks.
    [[nodiscard]] std::vector<rank_activity> causes_of(std::size_t rank) const {
        std::map<std::pair<activity_kind, std::string_view>, std::vector<nanoseconds>> peers;
        for (std::size_t other = 0; other < logs_->size(); ++other) {
            for (auto const& activity : (*logs_)[other]->activities) {
                if (other != rank) {
                    peers[{activity.kind, activity.name}].push_back(activity.time_ns);
                }
            }
        }
        auto causes = (*logs_)[rank]->activities;
        for (auto& activity : causes) {
            auto& times = peers[{activity.kind, activity.name}];
            times.resize(logs_->size() - 1);
            std::sort(times.begin(), times.end());
            activity.time_ns -= times[(times.size() - 1) / 2];
        }
        std::stable_sort(causes.begin(), causes.end(),
                         [](auto const& a, auto const& b) { return a.time_ns > b.time_ns; });
        causes.resize(std::min<std::size_t>(causes.size(), 3));
        auto const worth_naming =
            causes.empty() ? 0 : std::max<nanoseconds>(causes.front().time_ns / 10, 1);
        std::erase_if(causes, [&](auto const& cause) { return cause.time_ns < worth_naming; });
        return causes;
    }

    std::vector<collective_log const*> const* logs_;
    std::int64_t world_size_;
    std::vector<rank_account> accounts_;
    std::map<std::string_view, std::set<std::size_t>> groups_;
};

} // namespace runlens::detail
