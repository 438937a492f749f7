#pragma once

/// @file
/// Divides a gap in a device's work by whether the next event had been launched.

#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <optional>

namespace runlens {

/// Every idle nanosecond of a device is in exactly one class.
enum class idle_class {
    host_wait,   ///< The host had not yet launched the next event.
    kernel_wait, ///< The short pause between events that are already queued.
    other,       ///< The next event was queued, and still did not start.
};

/// Idle time by class.
struct idle_split {
    nanoseconds host_wait_ns = 0;   ///< The next event's launch had not yet returned.
    nanoseconds kernel_wait_ns = 0; ///< The next event was queued, and started within the limit.
    nanoseconds other_ns = 0; ///< The next event was queued, and took the limit or longer to start.

    /// Two splits are equal if all three classes are.
    friend bool operator==(idle_split const&, idle_split const&) = default;
};

/// Adds class by class, and saturates rather than overflow.
inline idle_split& operator+=(idle_split& total, idle_split const& more) {
    total.host_wait_ns = detail::saturating_add(total.host_wait_ns, more.host_wait_ns);
    total.kernel_wait_ns = detail::saturating_add(total.kernel_wait_ns, more.kernel_wait_ns);
    total.other_ns = detail::saturating_add(total.other_ns, more.other_ns);
    return total;
}

/// A queued event that waits under 30 microseconds is taken to be in an ordinary pause.
inline constexpr nanoseconds default_kernel_wait_limit = 30'000;

/// The class of a wait by an event that has been launched.
constexpr idle_class classify_queued_wait(nanoseconds wait,
                                          nanoseconds limit = default_kernel_wait_limit) {
    return wait < limit ? idle_class::kernel_wait : idle_class::other;
}

/// Divides a gap in a device's work. `launch_end` is when the call that launched the event after
/// the gap returned, if that is known. The parts add up to the gap.
constexpr idle_split split_gap(interval gap, std::optional<nanoseconds> launch_end,
                               nanoseconds kernel_wait_limit = default_kernel_wait_limit) {
    auto const ready = std::clamp(launch_end.value_or(gap.start), gap.start, gap.end);
    auto const queued = gap.end - ready;
    idle_split split{.host_wait_ns = ready - gap.start};
    if (classify_queued_wait(queued, kernel_wait_limit) == idle_class::kernel_wait) {
        split.kernel_wait_ns = queued;
    } else {
        split.other_ns = queued;
    }
    return split;
}

} // namespace runlens
