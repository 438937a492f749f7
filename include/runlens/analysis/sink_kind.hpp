#pragma once

/// @file
/// Time sinks and findings are sorted into these kinds.

#include <runlens/trace/time.hpp>

#include <cstdint>
#include <string>

namespace runlens {

/// Each kind is time without computation that has a remedy of its own.
enum class sink_kind {
    data_loader,      ///< The host wait that the host spent in a data loader.
    synchronization,  ///< The host wait of gaps in which the host had been waiting for the device.
    launch_bound,     ///< The host wait of other gaps under a millisecond.
    host_stall,       ///< The host wait of longer ones.
    between_kernels,  ///< All the kernel wait.
    held_up,          ///< *Other* idle time before an event that had been launched.
    no_launch_record, ///< *Other* idle time before one that the trace has no launch for.
    pageable_copies,  ///< The exposed time of copies to or from pageable memory.
    other_copies,     ///< The exposed time of all other copies and sets.
    communication,    ///< Communication with no computation beside it.
    /// *Other* idle time in one long gap that cuts a few stray events off from the rest of the
    /// trace. Its subject is the window that holds the rest.
    edge_gap,
    /// Waiting in collectives for a rank that changes. Only a finding has this kind.
    uneven_ranks,
};

/// A row holds the lost time of one kind and subject.
struct time_sink {
    sink_kind kind =
        sink_kind::data_loader; ///< What the time was lost to, which decides the remedy.
    std::string subject{};      ///< The operator or call to look at, for the kinds that have one.
    nanoseconds time_ns = 0;    ///< Summed over devices.
    /// The number of parts of idle gaps in this time; 0 for copies and communication.
    std::int64_t gaps = 0;
};

} // namespace runlens
