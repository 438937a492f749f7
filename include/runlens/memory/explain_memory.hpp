#pragma once

/// @file
/// Explains the snapshots of `torch.cuda.memory._dump_snapshot`. Needs zlib.

#include <runlens/memory/memory_options.hpp>
#include <runlens/memory/memory_results.hpp>

#include <filesystem>
#include <vector>

namespace runlens {

inline namespace RUNLENS_DETAIL_FEATURES {

/// Each path is a snapshot, compressed or not, or a folder with some. No code in a file is run.
/// A file that cannot be used is a diagnostic, or an `error` if no other can.
memory_report explain_memory(std::vector<std::filesystem::path> const& paths,
                             memory_options const& options = {});

/// For one path.
inline memory_report explain_memory(std::filesystem::path const& path,
                                    memory_options const& options = {}) {
    return explain_memory(std::vector{path}, options);
}

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/memory/explain_memory.ipp>
#endif
