#pragma once

/// @file
/// Which rank a trace file belongs to.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace runlens {

/// Where a trace's rank came from, most trusted first.
enum class rank_origin {
    distributed_info, ///< The trace states it.
    path,             ///< The name of the file or of a folder gives it.
    order             ///< Nothing gives it, so it is the lowest free number.
};

/// The number after `rank`, `rank-`, `rank_` or `rank[` in the file's name; else that after `TP-`;
/// else the rank in the nearest of its folders that has one. Names that also give a pipeline stage
/// or a replica are numbered further once the job's other files are known.
std::optional<std::int64_t> rank_in_path(std::filesystem::path const& file);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/rank.ipp>
#endif
