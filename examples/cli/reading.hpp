#pragma once

// From the flags of the commands that read traces to the library's options, and to what they read.

#include "answers.hpp"
#include "console.hpp"

#include <runlens/job/summary_options.hpp>
#include <runlens/replay/replay_graph.hpp>
#include <runlens/run/record/explored_run.hpp>

#include <optional>
#include <set>
#include <string>

namespace cli {

/// Progress is drawn on `status`, which must outlive the options.
runlens::summary_options options_from(reading_arguments const& reading,
                                      common_arguments const& common, status_line& status);

/// With the names and the operator that `trace` lets its user choose.
runlens::summary_options options_from(trace_arguments const& arguments, status_line& status);

/// These two give nothing in the processes of a team that are not the first.
std::optional<runlens::replay_graph> replay_of(std::vector<std::string> const& paths,
                                               reading_arguments const& reading,
                                               runlens::summary_options const& options);
std::optional<runlens::replay_graph> read_replay(replay_arguments const& arguments,
                                                 std::set<runlens::trace_view> views = {},
                                                 bool keeps_shapes = true);

/// Each takes longer to read than the one before it.
enum class run_detail { figures, advice, timeline };

runlens::explored_run read_run(std::string const& path, reading_arguments const& reading,
                               common_arguments const& common, run_detail detail);

/// For `trace --show events` and `--show host_events`.
void print_events(trace_arguments const& arguments);

} // namespace cli
