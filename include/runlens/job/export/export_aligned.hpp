#pragma once

/// @file
/// Writes all the ranks of a job as one trace, on one clock.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <filesystem>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Writes the ranks of a summary as one trace for Perfetto, on the clock of the lowest and from
/// time 0. The files are read again, one at a time; events keep their names and times, but not
/// their arguments. `marks` are taken to be of the first capture.
void export_aligned(trace_summary const& summary, std::filesystem::path const& output,
                    read_options const& options = {}, std::vector<trace_reader> const& readers = {},
                    std::vector<trace_mark> const& marks = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/export/export_aligned.ipp>
#endif
