#pragma once

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/list_files.hpp>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

inline std::vector<std::filesystem::path> sorted_entries(std::filesystem::path const& folder,
                                                         std::error_code& failure) {
    std::vector<std::filesystem::path> entries;
    for (std::filesystem::directory_iterator entry{folder, failure}, end; !failure && entry != end;
         entry.increment(failure)) {
        entries.push_back(entry->path());
    }
    std::sort(entries.begin(), entries.end());
    return entries;
}

} // namespace detail

RUNLENS_INLINE file_listing list_files(std::filesystem::path const& folder) {
    file_listing listing;
    std::set<std::filesystem::path> seen;
    auto const root = detail::expand_home(folder);
    std::vector pending{root};
    while (!pending.empty()) {
        auto const path = std::move(pending.back());
        pending.pop_back();

        std::error_code failure;
        std::string problem;
        auto const target = std::filesystem::canonical(path, failure);
        bool const is_stale_copy = path != root && path.filename() == ".ipynb_checkpoints";
        if (is_stale_copy || (!failure && !seen.insert(target).second)) {
            continue;
        }
        if (!failure && std::filesystem::is_directory(target, failure)) {
            auto const entries = detail::sorted_entries(path, failure);
            pending.insert(pending.end(), entries.rbegin(), entries.rend());
        } else if (!failure && std::filesystem::is_regular_file(target, failure)) {
            listing.files.push_back(path);
        } else {
            problem = "not a regular file";
        }

        if (failure) {
            problem = "cannot read: " + failure.message();
        }
        if (!problem.empty() && path == root) {
            throw error{error_code::io, problem, {.file = path.string()}};
        }
        if (!problem.empty()) {
            listing.skipped.push_back(path);
            listing.diagnostics.push_back(
                {diagnostic_code::file_skipped, path.string() + ": " + problem + "; skipped"});
        }
    }
    return listing;
}

} // namespace runlens
