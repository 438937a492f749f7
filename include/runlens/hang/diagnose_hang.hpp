#pragma once

/// @file
/// Names the ranks that stopped a job, from PyTorch's flight-recorder dumps. Needs zlib.

#include <runlens/hang/hang_options.hpp>
#include <runlens/hang/hang_results.hpp>

#include <concepts>
#include <filesystem>
#include <vector>

namespace runlens {

inline namespace RUNLENS_DETAIL_FEATURES {

/// Each path is a dump, as a pickle or as JSON, or a folder with some. No code in a file is run.
/// A file that cannot be used is a diagnostic, or an `error` if no other can.
hang_report diagnose_hang(std::vector<std::filesystem::path> const& paths,
                          hang_options const& options = {});

/// For one path. A template, so that a list in braces always means several paths.
template <std::convertible_to<std::filesystem::path> Path>
hang_report diagnose_hang(Path const& path, hang_options const& options = {}) {
    return diagnose_hang(std::vector<std::filesystem::path>{path}, options);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/hang/diagnose_hang.ipp>
#endif
