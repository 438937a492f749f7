#pragma once

// Adds to a record what its run left as it died: memory snapshots.

#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/run/record/detail/left_out.hpp>
#include <runlens/run/record/detail/run_reading.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace runlens::detail {

inline file_search search_of(run_reading const& run) {
    return {run.decoders.decode, run.bounds()};
}

inline std::optional<std::int64_t> traced_device_memory(run_record const& record) {
    return record.profile && record.profile->hardware.size() == 1
               ? record.profile->hardware.front().device.memory_bytes
               : std::nullopt;
}

/// After the traces, which may say how large the device is.
inline void read_memory(run_reading& run) {
    auto const devices =
        explain_snapshots(run.folder, search_of(run),
                          {.fit_bytes = run.options.advises && traced_device_memory(run.record) > 0
                                            ? traced_device_memory(run.record)
                                            : std::nullopt,
                           .threads = run.options.job.threads,
                           .limits = run.bounds()});
    if (devices.empty()) {
        return;
    }
    auto const& highest =
        *std::ranges::max_element(devices, {}, &device_memory::peak_allocated_bytes);
    run.record.memory = {
        std::ssize(devices), {highest}, left_out_file(run.folder, file_content::snapshot)};
    if (auto const& gravest = gravest_device(devices); &gravest != &highest) {
        run.record.memory->devices.push_back(gravest);
    }
}

} // namespace runlens::detail
