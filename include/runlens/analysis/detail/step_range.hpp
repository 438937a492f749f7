#pragma once

#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace runlens::detail {

/// One step of one trace. `step_index` fills in what follows `row`.
struct step_range {
    std::int64_t number;
    interval span; ///< On the host, which may run far ahead of the device.
    std::uint32_t track;
    event_row row = no_event; ///< A step that was found from what repeats is no range of the trace.
    interval time{};          ///< As long as the step time. Those of a trace never overlap.
    std::size_t batches = 0;  ///< How many of a server's start in it.
    std::optional<batch_details> batch{}; ///< What they have together, if there are any.
    bool cut_short = false;
    bool follows_directly = false; ///< The step's time starts where that of the step before ends.
};

inline bool is_whole(step_range const* step) {
    return step != nullptr && !step->cut_short;
}

} // namespace runlens::detail
