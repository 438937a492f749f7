#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/run_program.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/core/path.hpp>
#include <runlens/run/description/git_state.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace runlens {
namespace detail {

/// What git prints for the repository at `root`; nothing if git is missing or fails.
inline std::optional<std::string> ask_git(std::filesystem::path const& root, word_list question) {
    std::vector<std::string> variables;
    for (auto const& [name, value] : process_environment()) {
        // These would point git at another repository.
        if (!is_any_of(name, {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})) {
            variables.push_back(name + '=' + value);
        }
    }
    // Without optional locks, a thousand ranks asking at once do not fight over the index.
    std::vector<std::string> command{"git", "--no-optional-locks", "-c", "core.fsmonitor=false",
                                     "-C",  root.string()};
    command.insert(command.end(), question.begin(), question.end());
    return run_program(command, variables);
}

} // namespace detail

RUNLENS_INLINE std::optional<git_state> find_git_state(std::filesystem::path const& folder) {
    std::error_code ignored;
    git_state state{.root = std::filesystem::weakly_canonical(normalize_path(folder), ignored)};
    while (!std::filesystem::exists(state.root / ".git", ignored)) {
        if (!state.root.has_relative_path()) {
            return std::nullopt;
        }
        state.root = state.root.parent_path();
    }
    // A container often mounts another user's repository, which git reads only when it is named.
    // `status` can run that user's filters, so for it the choice stays git's.
    auto const commit =
        detail::ask_git(state.root, {"--git-dir=.git", "rev-parse", "--verify", "HEAD"});
    if (!commit) {
        return std::nullopt;
    }
    state.commit = detail::trim(*commit);
    if (auto const changes =
            detail::ask_git(state.root, {"status", "--porcelain", "--untracked-files=no"})) {
        state.dirty = !changes->empty();
    }
    return state;
}

RUNLENS_INLINE std::vector<std::filesystem::path>
source_folders_of(std::vector<std::string> const& command) {
    for (std::filesystem::path const word : command) {
        std::error_code ignored;
        if ((word.extension() == ".py" || word.extension() == ".sh") &&
            is_regular_file(word, ignored)) {
            return {absolute(word).parent_path(), "."};
        }
    }
    return {"."};
}

} // namespace runlens
