#pragma once

// From the snapshots of a folder to what each device's memory was.

#include <runlens/discover/detail/find_files.hpp>
#include <runlens/memory/memory_options.hpp>
#include <runlens/memory/memory_results.hpp>

#include <string>
#include <vector>

namespace runlens::detail {

/// The devices of the snapshot in `bytes`, whose faults are added to `diagnostics`.
std::vector<device_memory> explain_snapshot(read_window& bytes, std::string const& name,
                                            memory_options const& options,
                                            std::vector<diagnostic>& diagnostics);

/// By rank, file and device. Marks the files that cannot be used.
std::vector<device_memory> explain_snapshots(run_folder& folder, file_search const& search,
                                             memory_options const& options);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/memory/detail/explain_files.ipp>
#endif
