#pragma once

/// @file
/// From trace files to a summary, as `runlens trace` goes.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/trace/trace.hpp>

#include <concepts>
#include <filesystem>
#include <string_view>
#include <vector>

namespace runlens {

/// What the view shows, in a few words.
std::string_view describe_view(trace_view view);

/// The summary of one trace, but for what takes other ranks. Its rank is the file's own, else 0.
rank_summary summarize_trace(trace const& source, summary_options const& options = {});

inline namespace RUNLENS_DETAIL_FEATURES {

/// Summarises the trace files that `paths` name or hold; see `map_traces`.
trace_summary summarize_traces(std::vector<std::filesystem::path> const& paths,
                               summary_options options = {});

/// For one file or folder. A template, so that a list in braces always means several paths.
template <std::convertible_to<std::filesystem::path> Path>
trace_summary summarize_traces(Path const& path, summary_options const& options = {}) {
    return summarize_traces(std::vector<std::filesystem::path>{path}, options);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/summarize_traces.ipp>
#endif
