#pragma once

/// @file
/// Turns a run's folder into one record, as `runlens report` does.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/run/record/record_options.hpp>
#include <runlens/run/record/run_record.hpp>

#include <filesystem>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Finds what a run left in a folder, and joins it into one record. `path` may also be one part,
/// such as a trace, or a saved record, which is returned as it is. A file in a folder that cannot
/// be used is skipped, and `files` says why; it is an error if none can be.
run_record record_run(std::filesystem::path const& path, record_options options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/record_run.ipp>
#endif
