#pragma once

/// @file
/// Finds the commit that a run's code came from.

#include <runlens/core/detail/build_mode.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A working tree at the moment of asking.
struct git_state {
    std::filesystem::path root{}; ///< This folder holds `.git`; symbolic links are resolved.
    std::string commit{};         ///< The whole hash.
    /// Whether a tracked file differs from the commit. Unknown if git refuses to say, as it
    /// does for a repository that another user owns.
    std::optional<bool> dirty{};
};

/// The state of the repository that holds `folder`. Nothing outside a repository, before
/// its first commit, or without the `git` program.
std::optional<git_state> find_git_state(std::filesystem::path const& folder);

/// Where to look for the commit of another program's run: beside its Python or shell script, if
/// the command names one, and then in the working folder.
std::vector<std::filesystem::path> source_folders_of(std::vector<std::string> const& command);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/description/git_state.ipp>
#endif
