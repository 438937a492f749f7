#pragma once

/// @file
/// A view is a table that a summary can be asked for.

#include <runlens/core/version.hpp>

namespace runlens {

/// Each is a table of `rank_summary`, under the same name. `collectives` is one of `trace_summary`.
/// Those whose field is not optional are always filled in.
enum class trace_view {
    devices,        ///< Divides each device's span into compute, exposed transfers and idle time.
    kernel_types,   ///< Totals computation, communication and memory.
    kernels,        ///< Totals the device events by name.
    steps,          ///< Each step's time and its parts.
    waits,          ///< Each rank's waiting in collectives, and its clock.
    collectives,    ///< Time, bytes and bandwidth by group, kind and size.
    idle,           ///< Charges every idle nanosecond to a cause.
    gaps,           ///< Lists the 20 longest idle gaps.
    streams,        ///< Each stream's work and pauses.
    operators,      ///< Charges device time to operators.
    shapes,         ///< Charges device time to operators by their input shapes.
    annotations,    ///< Charges device time to annotations.
    modules,        ///< Charges device time to the model's modules.
    module_classes, ///< The same, with the modules of one class added up.
    lines,          ///< The host's and the device's time by the user's own functions.
    phases,         ///< Divides device time into forward, backward and optimizer.
    origins,        ///< The operators that launched each kernel.
    launches,       ///< What launching costs, by call.
    queues,         ///< Shows how far the host keeps ahead of each device.
    copies,         ///< Count, bytes and bandwidth by kind of copy.
    memory,         ///< Each device's peak allocation.
    sequences,      ///< Lists runs of kernels that recur.
    counters,       ///< Sums hardware counters by kernel.
    operator_counters, ///< Sums hardware counters by operator.
    time_sinks,        ///< The time that findings are made from.
    host_ranges,       ///< The host's own time by range.
    host_phases,       ///< The host's own time by phase.
    categories,        ///< Totals products, attention, elementwise kernels and so on.
    efficiency,        ///< Each operator's rate against the device's peaks.
    serving,           ///< A server's prefill and decode batches.
};

} // namespace runlens
