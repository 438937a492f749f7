#pragma once

// What rocprofv3's records mean, in whichever of its formats they come.

#include <runlens/trace/readers/detail/process_traces.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens::detail {

/// The runtime makes most fills and copies with kernels of its own.
inline void add_dispatch(process_trace& process, device_work_record work) {
    if (work.name.ends_with(".kd")) {
        work.name.remove_suffix(std::string_view{".kd"}.size());
    }
    work.name = work.name.empty() ? "(unnamed kernel)" : work.name;
    bool const moves_memory =
        starts_with_any_of(work.name, {"__amd_rocclr_copy", "__amd_rocclr_fill"});
    work.kind = moves_memory ? event_kind::copy : event_kind::kernel;
    process.add_work(work);
}

/// `direction` is such as `MEMORY_COPY_HOST_TO_DEVICE`. The work's device is that which receives,
/// or else that which sends.
inline void add_copy(process_trace& process, device_work_record work, std::string_view direction,
                     std::int64_t from_device) {
    bool const from_host = contains(direction, "HOST_TO_");
    bool const to_host = direction.ends_with("_TO_HOST");
    work.kind = event_kind::copy;
    work.device = to_host ? from_device : work.device;
    work.name = from_host ? "Memcpy HtoD" : (to_host ? "Memcpy DtoH" : "Memcpy DtoD");
    if (!from_host || !to_host) {
        process.add_work(work);
    }
}

/// `domain` is such as `HIP_RUNTIME_API`. The calls that HIP makes itself are left out.
inline void add_host_record(process_trace& process, std::string_view domain, std::int64_t thread,
                            std::string_view name, interval span,
                            std::optional<std::int64_t> correlation) {
    if (domain.starts_with("HIP_RUNTIME_API")) {
        process.add_range(thread, name, event_kind::runtime_call, span, correlation);
    } else if (starts_with_any_of(domain, {"MARKER_CORE", "RCCL_API"})) {
        process.add_range(thread, name, event_kind::annotation, span);
    }
}

} // namespace runlens::detail
