#pragma once

// The members of a collective leave it at about the same moment, so the differences between their
// ends show the differences between their clocks.

#include <runlens/job/collective_results.hpp>
#include <runlens/job/detail/collective_matching.hpp>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

class clock_estimator {
public:
    explicit clock_estimator(std::vector<collective_log const*> const& logs) : logs_{&logs} {}

    void add(participants const& members) {
        auto const end = [](participant const& member) {
            return member.call->start + member.call->duration;
        };
        for (std::size_t i = 1; i < members.size(); ++i) {
            samples_[{members.front().rank, members[i].rank}].push_back(end(members[i]) -
                                                                        end(members.front()));
        }
    }

    /// Walks outward from the lowest rank that has a match, across groups; bounds add up on the
    /// way.
    void fill_in(std::vector<rank_waits>& waits) && {
        std::vector<std::vector<link>> links(waits.size());
        for (auto& [pair, differences] : samples_) {
            auto const [offset, bound] = estimate(std::move(differences));
            auto const base = [&](std::size_t rank) {
                return std::clamp((*logs_)[rank]->base_time.value_or(0), -greatest_time,
                                  greatest_time);
            };
            auto const ahead = std::max(
                saturating_add(offset, base(pair.second) - base(pair.first)), -greatest_time);
            links[pair.first].push_back({pair.second, ahead, bound});
            links[pair.second].push_back({pair.first, -ahead, bound});
        }
        if (samples_.empty()) {
            return;
        }
        std::deque pending{samples_.begin()->first.first};
        waits[pending.front()].clock_offset_ns = waits[pending.front()].clock_bound_ns = 0;
        for (; !pending.empty(); pending.pop_front()) {
            auto const& from = waits[pending.front()];
            for (auto const& next : links[pending.front()]) {
                if (auto& to = waits[next.rank]; !to.clock_offset_ns) {
                    to.clock_offset_ns =
                        saturating_add(from.clock_offset_ns.value_or(0), next.offset);
                    to.clock_bound_ns = saturating_add(from.clock_bound_ns.value_or(0), next.bound);
                    pending.push_back(next.rank);
                }
            }
        }
    }

private:
    struct link {
        std::size_t rank;
        nanoseconds offset;
        nanoseconds bound;
    };

    /// The median, and the distance from it that takes in nine in ten.
    static std::pair<nanoseconds, nanoseconds> estimate(std::vector<nanoseconds> samples) {
        std::sort(samples.begin(), samples.end());
        auto const middle = samples[samples.size() / 2];
        for (auto& sample : samples) {
            sample = saturating_add(std::max(sample, middle), -std::min(sample, middle));
        }
        std::sort(samples.begin(), samples.end());
        return {middle, samples[samples.size() * 9 / 10]};
    }

    std::vector<collective_log const*> const* logs_;
    std::map<std::pair<std::size_t, std::size_t>, std::vector<nanoseconds>> samples_;
};

} // namespace runlens::detail
