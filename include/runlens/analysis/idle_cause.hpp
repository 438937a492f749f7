#pragma once

/// @file
/// The idle ledger charges a device's idle time to these causes.

#include <runlens/core/version.hpp>

namespace runlens {

/// A finer `idle_class`. The causes up to `untraced_code` are host wait, and say what the launching
/// thread was doing. `between_kernels` is kernel wait, and the rest are *other*.
enum class idle_cause {
    data_loader,        ///< The host was somewhere inside a data loader.
    synchronizing_call, ///< The host was in a call that waits for the device.
    launch_call,        ///< The host was in a call that launched device work.
    runtime_call,       ///< The host was in any other call, such as an allocation.
    host_operator,      ///< The host was in an operator, between that operator's calls.
    annotation,         ///< The host's innermost range was one that the program named.
    python_frame,       ///< The host's innermost range was a Python function.
    untraced_code,      ///< The host was in no range, or in none but a step's.
    between_kernels,    ///< The device paused briefly between queued events.
    stream_event,       ///< The stream was told to wait for an event of another stream.
    /// The host was long blocked on the device, which ran something that the trace lacks. It may be
    /// of any class.
    unrecorded_work,
    no_launch_record, ///< The trace lacks the next event's launch, so nothing can be said.
    queued,           ///< The work had been launched, and the trace does not show what held it.
};

} // namespace runlens
