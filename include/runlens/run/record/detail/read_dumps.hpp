#pragma once

// Adds to a record what its run left as it died: memory snapshots and flight-recorder dumps.

#include <runlens/hang/detail/diagnose_files.hpp>
#include <runlens/hang/locate_culprits.hpp>
#include <runlens/memory/detail/explain_files.hpp>
#include <runlens/run/record/detail/contradictions.hpp>
#include <runlens/run/record/detail/left_out.hpp>
#include <runlens/run/record/detail/run_reading.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace runlens::detail {

inline bool has_every_degree(parallel_layout const& layout) {
    return layout.dp && layout.tp && layout.pp && layout.cp && layout.ep;
}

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

/// After the settings, whose world size shows a last rank that left no dump. A table or a layout
/// for another world would put the culprits in the wrong place, and is not used.
inline void read_hang(run_reading& run, std::optional<device_registry> const& registry,
                      std::optional<std::int64_t> world_size) {
    auto& record = run.record;
    if (!world_size && record.world_size > 0 && record.world_size <= most_dumped_ranks) {
        world_size = record.world_size;
    }
    record.hang = diagnose_dumps(run.folder, search_of(run), {world_size, run.options.job.threads});
    if (!record.hang) {
        return;
    }
    auto const size = record.hang->world_size;
    if (registry && record.rank_table.value().devices == size && registry->diagnostics().empty()) {
        locate_culprits(*record.hang, *registry);
    }
    auto const layout = record.layout && !record.layout->world_size && layout_counts_ranks(record)
                            ? layout_of(record, size)
                            : record.layout;
    if (layout && has_every_degree(*layout) && layout->world_size == size) {
        locate_culprits(*record.hang, *layout);
    }
}

} // namespace runlens::detail
