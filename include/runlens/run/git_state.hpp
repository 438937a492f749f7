#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/detail/run_program.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens {

struct git_state {
    std::filesystem::path root{};
    std::string commit{}; ///< In full.
    /// Whether a tracked file differs from the commit. Unknown if the `git` program is missing, or
    /// refuses the repository, as it does one that another user owns.
    std::optional<bool> dirty{};
};

namespace detail {

inline std::string first_line(std::filesystem::path const& file) {
    std::string line;
    std::ifstream text{file};
    std::getline(text, line);
    return std::string{trim(line)};
}

inline bool is_commit_hash(std::string_view text) {
    return (text.size() == 40 || text.size() == 64) &&
           std::all_of(text.begin(), text.end(), is_hex_digit);
}

inline std::string packed_reference(std::filesystem::path const& git_folder,
                                    std::string const& name) {
    std::ifstream lines{git_folder / "packed-refs"};
    for (std::string line; std::getline(lines, line);) {
        if (line.ends_with(' ' + name)) {
            return line.substr(0, line.find(' '));
        }
    }
    return {};
}

/// HEAD from the files alone, which works in a container that has no git. In a worktree or a
/// submodule `.git` is a file that names the real folder, and a worktree shares its references.
inline std::string head_from_files(std::filesystem::path const& root) {
    constexpr std::string_view folder_link = "gitdir: ";
    constexpr std::string_view reference_link = "ref: ";
    std::error_code ignored;
    auto const link =
        std::filesystem::is_directory(root / ".git", ignored) ? "" : first_line(root / ".git");
    auto const own =
        root / (link.starts_with(folder_link) ? link.substr(folder_link.size()) : ".git");
    auto const shared = own / first_line(own / "commondir");

    auto head = first_line(own / "HEAD");
    for (int links = 0; head.starts_with(reference_link) && links < 5; ++links) {
        auto const name = head.substr(reference_link.size());
        head = first_line(shared / name);
        head = head.empty() ? packed_reference(shared, name) : head;
    }
    return head;
}

inline std::optional<std::string> git_status(std::filesystem::path const& root) {
    std::vector<std::string> variables;
    for (auto const& [name, value] : process_environment()) {
        if (!is_any_of(name, {"GIT_DIR", "GIT_WORK_TREE",
                              "GIT_INDEX_FILE"})) { // They would point it elsewhere.
            variables.push_back(name + '=' + value);
        }
    }
    // Without optional locks, a thousand ranks asking at once do not fight over the index.
    return run_program({"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C",
                        root.string(), "status", "--porcelain=v2", "--branch", "--no-ahead-behind",
                        "--untracked-files=no"},
                       variables);
}

} // namespace detail

/// The state of the repository that holds `folder`. Nothing outside git, or before a first commit.
inline std::optional<git_state> find_git_state(std::filesystem::path const& folder) {
    std::error_code ignored;
    git_state state{.root = std::filesystem::weakly_canonical(normalize_path(folder), ignored)};
    while (!std::filesystem::exists(state.root / ".git", ignored)) {
        if (!state.root.has_relative_path()) {
            return std::nullopt;
        }
        state.root = state.root.parent_path();
    }
    state.commit = detail::head_from_files(state.root);

    constexpr std::string_view commit_line = "# branch.oid ";
    if (auto const status = detail::git_status(state.root);
        status && status->starts_with(commit_line)) {
        state.commit = status->substr(commit_line.size(), status->find('\n') - commit_line.size());
        state.dirty = detail::contains_any_of(*status, {"\n1 ", "\n2 ", "\nu "});
    }
    return detail::is_commit_hash(state.commit) ? std::optional{state} : std::nullopt;
}

} // namespace runlens
