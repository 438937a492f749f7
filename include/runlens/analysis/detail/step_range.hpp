#pragma once

#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>

namespace runlens::detail {

/// The host's side of a step.
struct step_range {
    std::int64_t number;
    interval span;
    std::uint32_t track;
    event_row row = no_event; ///< A step that was found from what repeats is no range of the trace.
};

} // namespace runlens::detail
