#pragma once

// What each command reads and writes, so that one check can keep the two apart.

#include "commands.hpp"

#include <runlens/io/detail/output_guard.hpp>

#include <string>
#include <vector>

namespace cli {

struct command_files {
    std::vector<std::string> inputs{};
    std::vector<runlens::detail::planned_output> outputs{};
};

command_files files_of(report_arguments const& arguments);
command_files files_of(diff_arguments const& arguments);
command_files files_of(trace_arguments const& arguments);
command_files files_of(replay_arguments const& arguments);
command_files files_of(config_arguments const& arguments);
command_files files_of(layout_arguments const& arguments);
command_files files_of(ranks_arguments const& arguments);
command_files files_of(describe_arguments const& arguments);
command_files files_of(metrics_arguments const& arguments);

/// Whether an output goes to standard output. The command then prints nothing else there.
bool takes_standard_output(command_files const& files);

/// Whether `output` is a pipe, a device or a descriptor whose name tells no format.
bool is_nameless_stream(std::string const& output);

/// Whether the output is the config's own file, under any spelling or link.
bool replaces_source(config_source const& source, std::string const& output);

} // namespace cli
