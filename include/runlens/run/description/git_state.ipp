#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/run_program.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/core/path.hpp>
#include <runlens/run/description/git_state.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace runlens {
namespace detail {

inline std::string first_line(std::filesystem::path const& file) {
    std::string line;
    std::ifstream text{file};
    std::getline(text, line);
    return std::string{trim(line)};
}

inline bool is_commit_hash(std::string_view text) {
    constexpr std::size_t sha1_digits = 40;
    constexpr std::size_t sha256_digits = 64;
    return (text.size() == sha1_digits || text.size() == sha256_digits) &&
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

/// In a worktree or a submodule, `.git` is a file that names the real folder.
inline std::filesystem::path git_folder_of(std::filesystem::path const& root) {
    constexpr std::string_view folder_link = "gitdir: ";
    auto entry = root / ".git";
    if (std::error_code ignored; std::filesystem::is_directory(entry, ignored)) {
        return entry;
    }
    auto const link = first_line(entry);
    return link.starts_with(folder_link) ? root / link.substr(folder_link.size()) : entry;
}

/// Reads HEAD from git's files. The manual promises the commit in a container that has no git, and
/// a description links nothing that a config does not, so libgit2 cannot be called either.
inline std::string head_from_files(std::filesystem::path const& root) {
    constexpr std::string_view reference_link = "ref: ";
    constexpr int most_links = 5;
    // A worktree has a HEAD of its own, and shares the references of its repository.
    auto const own = git_folder_of(root);
    auto const shared = own / first_line(own / "commondir");

    auto head = first_line(own / "HEAD");
    for (int links = 0; head.starts_with(reference_link) && links < most_links; ++links) {
        auto const name = head.substr(reference_link.size());
        head = first_line(shared / name);
        if (head.empty()) {
            head = packed_reference(shared, name);
        }
    }
    return head;
}

inline std::optional<std::string> git_status(std::filesystem::path const& root) {
    std::vector<std::string> variables;
    for (auto const& [name, value] : process_environment()) {
        // These would point git at another repository.
        if (!is_any_of(name, {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})) {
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

RUNLENS_INLINE std::optional<git_state> find_git_state(std::filesystem::path const& folder) {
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
        // Lines that start so list changed, renamed and unmerged files.
        state.dirty = detail::contains_any_of(*status, {"\n1 ", "\n2 ", "\nu "});
    }
    return detail::is_commit_hash(state.commit) ? std::optional{state} : std::nullopt;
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
