#pragma once

/// @file
/// Which events of different ranks are one collective. docs/definitions.md gives the rules.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/job/collectives/detail/collective_waits.hpp>
#include <runlens/job/collectives/detail/log_collectives.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace runlens {

/// It is one rank's call in a collective.
struct collective_member {
    std::size_t trace_index = 0; ///< Among the traces that were given.
    event_row row = 0;           ///< It is the call's event in that trace.
    /// Unknown for a call with no match, and for a rooted one where the clocks are not known.
    std::optional<nanoseconds> wait_ns{};
};

/// It joins the calls that met in one collective. A call with no match stands alone.
struct matched_collective {
    std::string kind{};  ///< `allreduce`, where the trace says; else the event's short name.
    std::string group{}; ///< Its name and ranks; empty if the trace does not say.
    std::vector<collective_member> members{}; ///< In the order of the traces.
};

/// Every collective call of `ranks`, each once, with those of the other ranks that it met. A send
/// is with its receive. The traces must have been recorded together; one that states no rank has
/// its index for one. The result is in the order of each collective's first member, by trace and
/// row.
inline std::vector<matched_collective> match_collectives(std::span<trace const> ranks,
                                                         analysis_options const& options = {}) {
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
