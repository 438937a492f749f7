#pragma once

// Gains are of the profiled steps, so those must be like the ones that `runlens record` timed.

#include <runlens/replay/detail/replay_wording.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <optional>
#include <string>

namespace runlens::detail {

/// At most one is set.
struct timing_doubt {
    std::optional<std::string> declined{};
    std::optional<std::string> caveat{};
};

/// `profiled` is a profiled step less the profiler's cost.
inline timing_doubt hold_against_timed_step(nanoseconds profiled,
                                            std::optional<nanoseconds> timed) {
    auto const slowdown = ratio(profiled, timed.value_or(0)).value_or(1);
    if (slowdown > 3) {
        return {.declined = replay_wording::unlike_timed_steps(slowdown)};
    }
    if (slowdown > 1.5) {
        return {.caveat = "The gains may be too high: " +
                          replay_wording::unlike_timed_steps(slowdown) + '.'};
    }
    if (slowdown < 1 / 1.5) {
        return {.caveat = replay_wording::timed_steps_slower};
    }
    return {};
}

} // namespace runlens::detail
