#pragma once

/// @file
/// Writes a trace again as valid JSON for Perfetto, with counter tracks added.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <filesystem>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Writes every event of `input`, repaired, with its arguments and without secrets, and adds tracks
/// for queue depth, copy bandwidth and `marks`. Times start at 0. `input` is read more than once,
/// so it must be a file; it is never overwritten. Returns the diagnostics of reading it.
std::vector<diagnostic> export_trace(std::filesystem::path const& input,
                                     std::filesystem::path const& output,
                                     read_options const& options = {},
                                     std::vector<trace_reader> const& readers = {},
                                     std::vector<trace_mark> const& marks = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/export/export_trace.ipp>
#endif
