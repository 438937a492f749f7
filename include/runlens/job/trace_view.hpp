#pragma once

/// @file
/// A view is a table that a summary can be asked for.

#include <runlens/core/version.hpp>

namespace runlens {

/// Each is a table of `rank_summary`, under the same name. `collectives` is one of `trace_summary`.
/// Those whose field is not optional are always filled in.
enum class trace_view {
    devices,      ///< It divides each device's span into compute, exposed transfers and idle time.
    kernel_types, ///< It totals computation, communication and memory.
    kernels,      ///< It totals the device events by name.
    steps,        ///< It gives each step's time and its parts.
    waits,        ///< It gives each rank's waiting in collectives, and its clock.
    collectives,  ///< It gives time, bytes and bandwidth by group, kind and size.
    idle,         ///< It charges every idle nanosecond to a cause.
    gaps,         ///< It lists the 20 longest idle gaps.
    streams,      ///< It gives each stream's work and pauses.
    operators,    ///< It charges device time to operators.
    shapes,       ///< It does so by input shapes too.
    annotations,  ///< It charges device time to annotations.
    modules,      ///< It charges device time to the model's modules.
    module_classes,    ///< The same, with the modules of one class added up.
    lines,             ///< The host's and the device's time by the user's own functions.
    phases,            ///< It divides device time into forward, backward and optimizer.
    origins,           ///< It names the operators that launched each kernel.
    launches,          ///< It gives what launching costs, by call.
    queues,            ///< It shows how far the host keeps ahead of each device.
    copies,            ///< It gives count, bytes and bandwidth by kind of copy.
    memory,            ///< It gives each device's peak allocation.
    sequences,         ///< It lists runs of kernels that recur.
    counters,          ///< It sums hardware counters by kernel.
    operator_counters, ///< It sums them by operator.
    time_sinks,        ///< It holds the time that findings are made from.
    host_ranges,       ///< It gives the host's own time by range.
    host_phases,       ///< It gives the host's own time by phase.
    categories,        ///< It totals products, attention, elementwise kernels and so on.
    efficiency,        ///< It holds each operator's rate against the device's peaks.
    serving,           ///< It describes a server's prefill and decode batches.
};

} // namespace runlens
