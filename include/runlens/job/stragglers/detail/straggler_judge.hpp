#pragma once

// Joins what the circles and the pipeline show into one verdict. docs/definitions/verdicts.md gives
// the method.

#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/stragglers/detail/late_members.hpp>
#include <runlens/job/stragglers/detail/slow_stages.hpp>
#include <runlens/job/stragglers/detail/straggler_causes.hpp>
#include <runlens/job/stragglers/detail/straggler_evidence.hpp>
#include <runlens/job/summary_options.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace runlens::detail {

class straggler_judge {
public:
    /// The first three must outlive the judge.
    straggler_judge(capture_logs const& capture, wait_ledger const& ledger,
                    clock_offsets const& clocks, summary_options const& options)
        : capture_{&capture}, ledger_{&ledger}, clocks_{&clocks} {
        for (std::size_t member = 0; member < ledger.accounts.size(); ++member) {
            if (ledger.accounts[member].is_in_pipeline) {
                stages_.insert(member);
            }
        }
        // Each member of each circle, and each stage, is a chance to be wrong (Bonferroni).
        auto chances = stages_.size();
        for (auto const& circle : ledger.circles) {
            chances += has_quorum(circle) ? circle.members.size() : 0;
        }
        standard_ = {options.straggler_share,
                     options.straggler_error_rate / std::max(static_cast<double>(chances), 1.0)};
        for (auto const& circle : ledger.circles) {
            if (has_quorum(circle)) {
                judge_circle(circle);
            }
        }
        if (stages_.size() > 1 && 2 * std::ssize(capture.logs) > ranks_in_job(capture, ledger)) {
            auto const [slow, light] = compare_stages(capture, stages_, standard_);
            late_.insert(late_.end(), slow.begin(), slow.end());
            light_stage_ = light;
        }
        gather_roots();
    }

    // The findings point into the judge.
    straggler_judge(straggler_judge const&) = delete;
    straggler_judge& operator=(straggler_judge const&) = delete;
    ~straggler_judge() = default;

    [[nodiscard]] straggler_report report() const {
        auto const seen = std::ssize(capture_->logs);
        straggler_report result{.ranks_unseen =
                                    std::max(ranks_in_job(*capture_, *ledger_), seen) - seen};
        for (auto const& [member, root] : roots_) {
            result.stragglers.push_back(describe(root));
        }
        std::stable_sort(result.stragglers.begin(), result.stragglers.end(),
                         [](auto const& a, auto const& b) { return a.cost_ns > b.cost_ns; });
        if (result.stragglers.empty()) {
            result.reason =
                gap_in_evidence(*capture_, *ledger_, late_, light_stage_, standard_.most_chance);
            result.verdict = result.reason ? straggler_verdict::unknown : straggler_verdict::none;
        } else {
            result.verdict = straggler_verdict::straggler;
            result.rank = result.stragglers.front().rank;
        }
        return result;
    }

    /// The part of a member's charge that its pipeline's schedule causes, and that is nobody's.
    [[nodiscard]] nanoseconds charge_by_schedule(std::size_t member) const {
        double charge = 0;
        for (auto const& one : late_) {
            charge += one.member == member && is_by_schedule(one, *ledger_) ? one.cost : 0;
        }
        return rounded_time(charge);
    }

    /// The exposed waiting in circles where no one member is the late one, if it recurs.
    [[nodiscard]] nanoseconds uneven_wait() const { return rounded_time(uneven_wait_); }

private:
    struct root_cause {
        late_member late;
        std::set<std::size_t> affected{};
        std::set<std::size_t> followers{};
    };

    void judge_circle(wait_circle const& circle) {
        auto const found = late_in(circle, *capture_, *ledger_, standard_);
        late_.insert(late_.end(), found.begin(), found.end());
        double exposed = 0;
        double costliest = 0;
        for (auto const& [number, round] : circle.rounds) {
            exposed += round.exposed_wait;
            costliest = std::max(costliest, round.exposed_wait);
        }
        if (found.empty() &&
            exposed - costliest >= standard_.least_share * time_of(*capture_, circle.members)) {
            uneven_wait_ += exposed;
        }
    }

    void gather_roots() {
        for (auto const& one : late_) {
            if (one.kind != lateness_kind::own) {
                continue;
            }
            auto const [entry, is_new] = roots_.try_emplace(one.member, root_cause{one});
            auto& root = entry->second;
            if (is_new || !one.is_slow_stage) { // A stage's cost is the same wait, seen again.
                root.late.cost += is_new ? 0 : one.cost;
                root.affected.insert(one.peers->begin(), one.peers->end());
            }
        }
        for (auto const& one : late_) {
            auto const leader = one.kind == lateness_kind::passed_on && !roots_.contains(one.member)
                                    ? root_behind(one.member)
                                    : std::nullopt;
            // The estimate for a slow stage covers the whole pipeline already.
            if (leader && !roots_.at(*leader).late.is_slow_stage) {
                auto& root = roots_.at(*leader);
                root.late.cost += one.cost;
                root.affected.insert(one.peers->begin(), one.peers->end());
                root.followers.insert(one.member);
            }
        }
    }

    /// The straggler that the member waited for most, directly or by way of others.
    [[nodiscard]] std::optional<std::size_t> root_behind(std::size_t member) const {
        std::set<std::size_t> seen;
        while (!roots_.contains(member)) {
            seen.insert(member);
            std::optional<std::size_t> next;
            double longest = 0;
            for (auto const& [other, waited] : ledger_->accounts[member].waited_for) {
                if (waited > longest && !seen.contains(other)) {
                    next = other;
                    longest = waited;
                }
            }
            if (!next) {
                return std::nullopt;
            }
            member = *next;
        }
        return member;
    }

    [[nodiscard]] straggler describe(root_cause const& root) const {
        auto const& late = root.late;
        auto const& waits = ledger_->accounts[late.member].waits;
        std::vector<std::size_t> sound_peers;
        std::ranges::copy_if(*late.peers, std::back_inserter(sound_peers),
                             [&](std::size_t peer) { return !roots_.contains(peer); });
        straggler found{.rank = capture_->ranks[late.member],
                        .cost_ns = rounded_time(late.cost),
                        .share = late.cost / std::max(time_of(*capture_, root.affected), 1.0),
                        .arrived_last = waits.arrived_last,
                        .collectives = waits.matched,
                        .causes =
                            causes_of(late.member, late.lateness, sound_peers, *capture_, *clocks_),
                        .late_steps = late.steps > 0 ? std::ssize(late.late_steps) : 0,
                        .steps = late.steps,
                        .is_slow_stage = late.is_slow_stage};
        for (auto const follower : root.followers) {
            found.followers.push_back(capture_->ranks[follower]);
        }
        return found;
    }

    capture_logs const* capture_;
    wait_ledger const* ledger_;
    clock_offsets const* clocks_;
    straggler_standard standard_;
    std::set<std::size_t> stages_;
    std::optional<std::size_t> light_stage_;
    std::vector<late_member> late_;
    std::map<std::size_t, root_cause> roots_; // By member.
    double uneven_wait_ = 0;
};

} // namespace runlens::detail
