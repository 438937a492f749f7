#pragma once

/// @file
/// Follows step time, memory and metrics over many runs, such as those of each night.

#include <runlens/run/compare/run_trend.hpp>

#include <filesystem>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Each path is a run's folder or record, oldest first; or the one path is a folder of those, whose
/// names give the order. Numbers in names compare as numbers, also in paths that a shell has
/// sorted. A run that cannot be read is a diagnostic, and an `error` if none can.
run_trend follow_runs(std::vector<std::filesystem::path> const& paths,
                      trend_options const& options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/follow_runs.ipp>
#endif
