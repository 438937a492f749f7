#pragma once

// All the dumps of a job, joined by process group, and the calls that each rank has not finished.

#include <runlens/hang/detail/failed_calls.hpp>
#include <runlens/hang/detail/job_groups.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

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
    /// The dumps must be of different ranks, in order, and at least one. The `damaged` ranks left a
    /// file that cannot be used.
    stalled_job(std::vector<rank_dump> dumps, std::optional<std::int64_t> stated_size,
                rank_list damaged)
        : dumps_{std::move(dumps)}, damaged_{std::move(damaged)}, world_size_{
                                                                      stated_size.value_or(0)} {
        for (auto const& dump : dumps_) {
            world_size_ = std::max({world_size_, dump.rank + 1, dump.least_world_size});
        }
        for (auto const rank : damaged_) {
            world_size_ = std::max(world_size_, rank + 1);
        }
        for (std::int64_t rank = 0; rank < world_size_; ++rank) {
            if (dump_of(rank) == nullptr) {
                missing_.push_back(rank);
            }
        }
        groups_ = join_groups(dumps_, missing_, no_calls_);
        findings_ = reopen_failed_calls(groups_);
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
    [[nodiscard]] rank_list const& damaged() const { return damaged_; }
    [[nodiscard]] call_findings const& findings() const { return findings_; }
    /// By rank, oldest first. A rank with nothing unfinished has no row.
    [[nodiscard]] std::map<std::int64_t, std::vector<placed_call>> const& unfinished() const {
        return unfinished_;
    }

    [[nodiscard]] rank_dump const* dump_of(std::int64_t rank) const {
        return find_dump(dumps_, rank);
    }

    /// The call that the rank is stuck in: its oldest unfinished one.
    [[nodiscard]] placed_call const* head_of(std::int64_t rank) const {
        auto const found = unfinished_.find(rank);
        return found == unfinished_.end() ? nullptr : &found->second.front();
    }

private:
    std::vector<rank_dump> dumps_;
    rank_list damaged_;
    std::int64_t world_size_ = 0;
    rank_list missing_;
    dumped_group no_calls_;
    std::vector<job_group> groups_;
    call_findings findings_;
    std::map<std::int64_t, std::vector<placed_call>> unfinished_;
};

} // namespace runlens::detail
