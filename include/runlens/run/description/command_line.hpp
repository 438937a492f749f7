#pragma once

/// @file
/// Quotes a command so that it can be pasted into a shell.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <vector>

namespace runlens {

/// One line that a shell splits back into these words.
std::string quote_command(std::vector<std::string> const& words);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/description/command_line.ipp>
#endif
