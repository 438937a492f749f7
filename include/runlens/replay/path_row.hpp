#pragma once

/// @file
/// The critical path's time is reported in these rows.

#include <runlens/trace/time.hpp>

#include <cstdint>
#include <string>

namespace runlens {

/// What a stretch of the critical path was spent on.
enum class path_kind : std::uint8_t {
    kernel,       ///< A device was computing.
    copy,         ///< A device was copying or setting memory.
    transfer,     ///< A collective, from when its members had arrived.
    host,         ///< The host's working time, which leaves out its waits.
    data_loader,  ///< The host made the next batch, or waited for it.
    latency,      ///< From a launch, or the end of what was awaited, until the next work starts.
    unexplained,  ///< A wait for nothing that the trace shows.
    earlier_work, ///< What was under way before a rank's recording began.
};

/// The critical path's time in one thing on one rank.
struct path_row {
    std::int64_t rank = 0;              ///< The path ran on this rank for that time.
    path_kind kind = path_kind::kernel; ///< What `name` names.
    /// A total in a `critical_path`, and for the mean step elsewhere.
    nanoseconds time_ns = 0;
    double share = 0;   ///< Of all the rows' time.
    std::string name{}; ///< The name of the kernel, the transfer or the host range.
};

} // namespace runlens
