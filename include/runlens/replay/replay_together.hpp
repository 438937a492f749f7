#pragma once

/// @file
/// Shares the building of a job's graph among several processes.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/process_team.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/replay/replay_graph.hpp>

#include <filesystem>
#include <optional>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// `build_replay`, with each process of a team reading its share of the files and building their
/// ranks' graphs. Every process must call it. Process 0 joins the graphs, and gets the same result,
/// or error, as it would alone. The others get nothing.
std::optional<replay_graph> replay_together(process_team& team,
                                            std::vector<std::filesystem::path> const& paths,
                                            summary_options options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#include <runlens/replay/replay_together.ipp>
