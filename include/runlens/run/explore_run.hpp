#pragma once

/// @file
/// Reads a run for a page with a timeline of the whole capture.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/run/record/explored_run.hpp>
#include <runlens/run/record/record_options.hpp>

#include <filesystem>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// `record_run`, and a timeline of the whole capture for up to four ranks, whose files are read
/// again.
explored_run explore_run(std::filesystem::path const& path, record_options options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/explore_run.ipp>
#endif
