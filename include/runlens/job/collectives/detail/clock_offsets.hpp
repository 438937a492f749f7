#pragma once

// The members of an all-reduce and its like leave it at about the same moment, so the differences
// between their ends show the differences between their clocks.

#include <runlens/job/collectives/detail/collective_matching.hpp>
#include <runlens/trace/time.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace runlens::detail {

struct clock_offset {
    nanoseconds ahead = 0; ///< After the base time.
    nanoseconds bound = 0; ///< Nine in ten of the samples lie this near to it.
};

/// By member. A member that no chain of collectives ties to the first has none.
using clock_offsets = std::vector<std::optional<clock_offset>>;

/// A time of one member, on the clock of the first. Nothing if its clock is not known.
std::optional<nanoseconds> on_common_clock(capture_logs const& capture, clock_offsets const& clocks,
                                           std::size_t member, nanoseconds time);

/// Walks outward from the lowest rank that has a match, across groups; bounds add up on the way.
/// A send and its receive mostly end together too, which `with_transfers` makes use of.
clock_offsets estimate_clocks(capture_logs const& capture, bool with_transfers = false);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/collectives/detail/clock_offsets.ipp>
#endif
