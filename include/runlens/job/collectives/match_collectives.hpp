#pragma once

/// @file
/// Which events of different ranks are one collective. docs/definitions.md gives the rules.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace runlens {

/// One rank's call in a collective.
struct collective_member {
    std::size_t trace_index = 0; ///< Among the traces that were given.
    event_row row = 0;           ///< The call's event in that trace.
    /// Unknown for a call with no match, and for a rooted one where the clocks are not known.
    std::optional<nanoseconds> wait_ns{};
};

/// The calls that met in one collective. A call with no match stands alone.
struct matched_collective {
    std::string kind{};  ///< `allreduce`, where the trace says; else the event's short name.
    std::string group{}; ///< The group's name and ranks; empty if the trace does not say.
    std::vector<collective_member> members{}; ///< In the order of the traces.
};

/// Every collective call of `ranks`, each once, with those of the other ranks that it met. A send
/// is with its receive. The traces must have been recorded together; one that states no rank has
/// its index for one. The result is in the order of each collective's first member, by trace and
/// row.
std::vector<matched_collective> match_collectives(std::span<trace const> ranks,
                                                  analysis_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/collectives/match_collectives.ipp>
#endif
