#pragma once

#include <runlens/analysis/trace_context.hpp>
#include <runlens/job/collectives/detail/clock_offsets.hpp>
#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/job/collectives/detail/collective_waits.hpp>
#include <runlens/job/collectives/detail/log_collectives.hpp>
#include <runlens/job/collectives/match_collectives.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<matched_collective> match_collectives(std::span<trace const> ranks,
                                                                 analysis_options const& options) {
    std::vector<detail::collective_log> logs;
    detail::capture_logs capture;
    logs.reserve(ranks.size());
    for (auto const& source : ranks) {
        capture.ranks.push_back(source.rank.value_or(std::ssize(logs)));
        capture.logs.push_back(&logs.emplace_back(detail::log_collectives({source, options})));
    }
    auto const clocks = detail::estimate_clocks(capture);
    std::vector<matched_collective> matched;
    detail::for_each_collective(capture, [&](detail::participants const& members) {
        auto const outcome = detail::waits_in(members, capture, clocks);
        auto const& series = *members.front().series;
        auto& collective = matched.emplace_back(matched_collective{series.kind, series.group});
        for (std::size_t i = 0; i < members.size(); ++i) {
            collective.members.push_back(
                {members[i].member, members[i].call->row,
                 outcome ? std::optional{outcome->waits[i]} : std::nullopt});
        }
    });
    std::ranges::sort(matched, {}, [](matched_collective const& collective) {
        return std::tuple{collective.members.front().trace_index, collective.members.front().row};
    });
    return matched;
}

} // namespace runlens
