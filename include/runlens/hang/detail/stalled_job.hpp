#pragma once

// All the dumps of a job, joined by process group.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/hang/detail/dump.hpp>

#include <limits>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// One member that left a dump, and its own view of the group.
struct group_member {
    rank_dump const* dump = nullptr;
    dumped_group* own = nullptr;
};

struct job_group {
    std::string description{};
    std::vector<group_member> present{}; ///< By rank.
    rank_list missing{};                 ///< Members with no dump; or, if unlisted, those that may be.
    bool is_listed = false;
    std::size_t size = 0;
};

/// A call of one rank.
struct placed_call {
    std::int64_t rank = 0;
    std::size_t group = 0;
    dumped_call const* call = nullptr;

    /// Calls of one collective have the same.
    [[nodiscard]] std::pair<std::size_t, std::int64_t> collective() const {
        return {group, call->shown.sequence};
    }
};

class stalled_job {
public:
    /// The dumps must be of different ranks, in order, and at least one.
    stalled_job(std::vector<rank_dump> dumps, std::optional<std::int64_t> stated_size)
        : dumps_{std::move(dumps)}, world_size_{std::max(stated_size.value_or(0), dumps_.back().rank + 1)} {
        auto const keys = join_groups();
        for (std::int64_t rank = 0; rank < world_size_; ++rank) {
            if (dump_of(rank) == nullptr) {
                missing_.push_back(rank);
            }
        }
        complete_listed_groups(keys);
        complete_unlisted_groups();
        reopen_failed_calls();
        for (std::size_t i = 0; i < groups_.size(); ++i) {
            for (auto const& [dump, own] : groups_[i].present) {
                for (auto const& call : own->calls) {
                    if (call.is_unfinished()) {
                        unfinished_[dump->rank].push_back({dump->rank, i, &call});
                    }
                }
            }
        }
        for (auto& [rank, calls] : unfinished_) {
            std::ranges::stable_sort(calls, {}, [](auto const& one) { return one.call->position; });
        }
    }

    stalled_job(stalled_job const&) = delete;
    stalled_job& operator=(stalled_job const&) = delete;
    ~stalled_job() = default;

    [[nodiscard]] std::vector<rank_dump> const& dumps() const { return dumps_; }
    [[nodiscard]] std::vector<job_group> const& groups() const { return groups_; }
    [[nodiscard]] std::int64_t world_size() const { return world_size_; }
    [[nodiscard]] rank_list const& missing() const { return missing_; }
    /// By rank, oldest first. A rank with nothing unfinished has no row.
    [[nodiscard]] std::map<std::int64_t, std::vector<placed_call>> const& unfinished() const {
        return unfinished_;
    }
    /// Some rank is past a collective that another has yet to call.
    [[nodiscard]] bool spans_moments() const { return spans_moments_; }
    /// No call is known to be unfinished; some only may have failed for want of a missing rank.
    [[nodiscard]] bool rests_on_guesses() const { return guessed_calls_ > 0 && !has_sure_wait_; }

    [[nodiscard]] rank_dump const* dump_of(std::int64_t rank) const {
        auto const found = std::ranges::lower_bound(dumps_, rank, {}, &rank_dump::rank);
        return found != dumps_.end() && found->rank == rank ? &*found : nullptr;
    }

    /// The call that the rank is stuck in: its oldest unfinished one.
    [[nodiscard]] placed_call const* head_of(std::int64_t rank) const {
        auto const found = unfinished_.find(rank);
        return found == unfinished_.end() ? nullptr : &found->second.front();
    }

private:
    /// Groups that were split from one another can share a name.
    using group_key = std::pair<std::string, rank_list const*>;

    std::map<group_key, std::size_t> join_groups() {
        std::map<group_key, std::size_t> places;
        for (auto& dump : dumps_) {
            for (auto const& own : dump.groups) {
                if (places.try_emplace({own.name, own.members}, groups_.size()).second) {
                    groups_.push_back({.description = own.description, .is_listed = own.members != nullptr});
                    world_size_ = std::max(world_size_, own.members ? std::ranges::max(*own.members) + 1 : 0);
                }
            }
        }
        for (auto& dump : dumps_) {
            for (auto& own : dump.groups) {
                groups_[places.at({own.name, own.members})].present.push_back({&dump, &own});
            }
        }
        return places;
    }

    /// A member that has never used the group has no word of it in its dump.
    void complete_group(job_group& group, rank_list const& members) {
        std::set<std::int64_t> seen;
        for (auto const& member : group.present) {
            seen.insert(member.dump->rank);
        }
        for (auto const rank : members) {
            if (!seen.insert(rank).second) {
                continue;
            }
            if (auto const* const dump = dump_of(rank)) {
                group.present.push_back({dump, &no_calls_});
            } else {
                group.missing.push_back(rank);
            }
        }
        std::ranges::sort(group.present, {}, [](auto const& member) { return member.dump->rank; });
        group.size = seen.size();
    }

    void complete_listed_groups(std::map<group_key, std::size_t> const& keys) {
        for (auto const& [key, place] : keys) {
            if (key.second != nullptr) {
                complete_group(groups_[place], *key.second);
            }
        }
    }

    /// Where no members are listed, a group is those that used it. The default group is everyone.
    /// Any other may hold the missing ranks, unless it is as large as the others of its sort.
    void complete_unlisted_groups() {
        std::map<std::pair<std::string, std::int64_t>, std::multiset<std::size_t>> sizes_by_sort;
        auto const sort_of = [](job_group const& group) {
            return std::pair{group.description, group.present.front().own->local_id.value_or(0)};
        };
        for (auto const& group : groups_) {
            if (!group.is_listed) {
                sizes_by_sort[sort_of(group)].insert(group.present.size());
            }
        }
        for (auto& group : groups_) {
            if (group.is_listed) {
                continue;
            }
            auto const& sizes = sizes_by_sort[sort_of(group)];
            group.size = *sizes.rbegin();
            if (group.description == "default_pg") {
                rank_list everyone(static_cast<std::size_t>(world_size_));
                std::iota(everyone.begin(), everyone.end(), 0);
                complete_group(group, everyone);
            } else if (group.present.size() < group.size || sizes.size() == 1) {
                group.missing = missing_;
            }
        }
    }

    /// A call that merely returned has failed if it is its rank's last, and a member never made it
    /// or made another. It may have if all stopped there, and a member left no dump.
    void reopen_failed_calls() {
        for (auto const& group : groups_) {
            // A member with no entry of the group may have finished it all, or lost them.
            auto least = std::numeric_limits<std::int64_t>::max();
            auto least_seen = least;
            for (auto const& member : group.present) {
                auto const last = member.own->last_enqueued;
                least = std::min(least, last);
                least_seen = last > 0 ? std::min(least_seen, last) : least_seen;
            }
            std::map<std::int64_t, std::vector<dumped_call*>> by_sequence;
            for (auto const& member : group.present) {
                for (auto& call : member.own->calls) {
                    has_sure_wait_ |= call.is_unfinished();
                    if (call.is_collective()) {
                        by_sequence[call.shown.sequence].push_back(&call);
                    }
                }
            }
            for (auto const& [sequence, calls] : by_sequence) {
                reopen_if_failed(group, calls, sequence > least);
                spans_moments_ |= sequence > least_seen && std::ranges::any_of(calls, needed_everyone);
            }
        }
    }

    /// An all-to-all may have had nothing to exchange with some member.
    static bool needed_everyone(dumped_call const* call) {
        return !call->is_unfinished() && call->form == call_form::joint &&
               !contains(call->signature, "all_to_all");
    }

    void reopen_if_failed(job_group const& group, std::vector<dumped_call*> const& calls,
                          bool lacks_a_member) {
        bool const has_failed = lacks_a_member || std::ranges::any_of(calls, [&](auto const* call) {
                                    return call->signature != calls.front()->signature;
                                });
        bool const may_have_failed =
            !group.missing.empty() && std::ranges::all_of(calls, &dumped_call::is_last);
        for (auto* const call : calls) {
            if (call->state == call_state::returned && call->is_last && (has_failed || may_have_failed)) {
                call->state = call_state::enqueued;
                has_sure_wait_ |= has_failed;
                guessed_calls_ += has_failed ? 0 : 1;
            }
        }
    }

    std::vector<rank_dump> dumps_;
    std::int64_t world_size_ = 0;
    rank_list missing_;
    std::vector<job_group> groups_;
    dumped_group no_calls_;
    std::map<std::int64_t, std::vector<placed_call>> unfinished_;
    bool spans_moments_ = false;
    bool has_sure_wait_ = false;
    std::size_t guessed_calls_ = 0;
};

} // namespace runlens::detail
