#pragma once

/// @file
/// What a file or a folder holds, so that a program can choose what to do with it.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/core/limits.hpp>

#include <filesystem>

namespace runlens {

/// What runlens can read at a path.
enum class path_content {
    nothing,     ///< No kind of file that runlens reads.
    traces,      ///< Profilers' traces alone.
    logs,        ///< Metric logs alone.
    config,      ///< Configs alone.
    rank_table,  ///< Rank tables alone.
    description, ///< Run descriptions alone.
    record,      ///< Saved records alone.
    snapshots,   ///< Memory snapshots alone.
    dumps,       ///< Flight-recorder dumps alone.
    run          ///< A folder with several of these, which `record_run` joins.
};

inline namespace RUNLENS_DETAIL_FEATURES {

/// Goes by each file's name and first bytes, as every reader does. Files of no known kind do not
/// count, and nor does a saved record beside the parts of a run. A path that cannot be opened is an
/// `error`, and so is a pipe, which could not be read again.
path_content content_at(std::filesystem::path const& path, limits const& bounds = {});

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/discover/path_content.ipp>
#endif
