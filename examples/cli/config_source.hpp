#pragma once

// Reading a config that a flag names, and writing it back.

#include "arguments.hpp"
#include "command_files.hpp"

#include <runlens/config/save.hpp>

#include <optional>
#include <string>

namespace cli {

/// Nothing for an empty name.
std::optional<runlens::file_format> format_from(char const* flag, std::string const& name);

runlens::config load_source(config_source const& source, common_arguments const& common);

/// An output may lack what its format cannot hold, unless it takes the place of the input.
runlens::save_options options_for(std::string const& output, config_source const& source,
                                  common_arguments const& common);

/// `--set` may write its result over the config, since that edits it and loses nothing.
command_files files_of_change(config_source const& source, std::string const& output, bool is_edit);

} // namespace cli
