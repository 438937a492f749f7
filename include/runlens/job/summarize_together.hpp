#pragma once

/// @file
/// Shares the reading of a job's traces among several processes.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/process_team.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// `summarize_traces`, with the files dealt out among a team that sees them under the same paths.
/// Every process must call it. Process 0 gets the same result, or error, as it would alone, and the
/// others get nothing.
std::optional<trace_summary> summarize_together(process_team& team,
                                                std::vector<std::filesystem::path> const& paths,
                                                summary_options options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#include <runlens/job/summarize_together.ipp>
