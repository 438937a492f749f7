#pragma once

#include <runlens/core/version.hpp>

namespace runlens {

enum class idle_cause {
    // Host wait: what the launching thread was doing.
    data_loader,
    synchronizing_call,
    launch_call,
    runtime_call, ///< Any other, such as an allocation.
    host_operator,
    annotation,
    python_frame,
    untraced_code,
    // Kernel wait.
    between_kernels,
    // Other.
    stream_event,     ///< The stream was told to wait for an event of another stream.
    unrecorded_work,  ///< The host was waiting for the device too, so it ran something that the
                      ///< trace lacks.
    no_launch_record, ///< Nothing can be said.
    queued,           ///< It had been launched, and the trace does not show what held it.
};

} // namespace runlens
