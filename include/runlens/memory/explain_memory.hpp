#pragma once

/// @file
/// Explains the snapshots of `torch.cuda.memory._dump_snapshot`. Needs zlib.

#include <runlens/memory/memory_options.hpp>
#include <runlens/memory/memory_results.hpp>

#include <concepts>
#include <filesystem>
#include <vector>

namespace runlens {

inline namespace RUNLENS_DETAIL_FEATURES {

/// Each path is a snapshot, compressed or not, or a folder with some. No code in a file is run.
/// A file that cannot be used is a diagnostic, or an `error` if no other can.
memory_report explain_memory(std::vector<std::filesystem::path> const& paths,
                             memory_options const& options = {});

/// For one path. A template, so that a list in braces always means several paths.
template <std::convertible_to<std::filesystem::path> Path>
memory_report explain_memory(Path const& path, memory_options const& options = {}) {
    return explain_memory(std::vector<std::filesystem::path>{path}, options);
}

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/memory/explain_memory.ipp>
#endif
