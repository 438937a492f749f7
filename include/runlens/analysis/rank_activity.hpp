#pragma once

/// @file
/// These types say what a straggler spent its extra time on.

#include <runlens/trace/time.hpp>

#include <string>

namespace runlens {

/// What sort of time a `rank_activity` holds.
enum class activity_kind {
    kernel,     ///< The device spent it in kernels of one short name.
    host,       ///< The device was idle while the host was in a range of that name.
    late_start, ///< How long after the earliest rank it began the first step that both recorded.
};

/// Time that can make a rank late: a kernel's, or that of a host range which held up the device.
struct rank_activity {
    activity_kind kind = activity_kind::kernel; ///< How to read `name`.
    /// The kernel's or the range's name; `(others)` stands for the lesser ones.
    std::string name{};
    nanoseconds time_ns = 0; ///< Among a straggler's causes, it is the excess over the median peer.
};

} // namespace runlens
