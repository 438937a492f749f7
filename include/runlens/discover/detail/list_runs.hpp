#pragma once

// The runs of a history, oldest first, and their names.

#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/discover/detail/file_names.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <vector>

namespace runlens::detail {

/// The folder's subfolders, and its files that are named as data. Notes and pages are no runs.
inline std::vector<std::filesystem::path> runs_within(std::filesystem::path const& folder) {
    std::vector<std::filesystem::path> runs;
    std::error_code failure;
    for (std::filesystem::directory_iterator entry{folder, failure}, end; !failure && entry != end;
         entry.increment(failure)) {
        std::error_code unknown;
        auto const& path = entry->path();
        bool const is_data = plain_name(path).has_extension() && is_named_as_data(path);
        if (!path.filename().string().starts_with('.') &&
            (entry->is_directory(unknown) || is_data)) {
            runs.push_back(path);
        }
    }
    if (failure) {
        throw error{error_code::io, "cannot list: " + failure.message(), {folder.string()}};
    }
    std::ranges::sort(runs);
    return runs;
}

/// Paths in the order of the alphabet come from a listing or a shell, which put `run10` before
/// `run9`. Any other order is the user's own.
inline std::vector<std::filesystem::path> list_runs(std::vector<std::filesystem::path> paths) {
    std::error_code unknown;
    if (paths.size() == 1 && is_directory(expand_home(paths.front()), unknown)) {
        paths = runs_within(expand_home(paths.front()));
    }
    if (std::ranges::is_sorted(paths)) {
        std::ranges::stable_sort(paths, [](auto const& a, auto const& b) {
            return ::strverscmp(a.c_str(), b.c_str()) < 0;
        });
    }
    return paths;
}

/// The last part of each path, less `.json` and what follows; or what tells the paths apart, if
/// those are alike.
inline std::vector<std::string> names_of_runs(std::vector<std::filesystem::path> paths) {
    std::vector<std::string> names(paths.size());
    std::ranges::transform(paths, names.begin(), [](auto const& path) { return path.string(); });
    for (int level = 0; level < 3; ++level) {
        std::vector<std::string> brief;
        for (auto& path : paths) {
            path = path.has_filename() ? path : path.parent_path();
            auto const name = path.filename().string();
            brief.push_back(name.substr(0, name.rfind(".json")));
            path = path.parent_path();
        }
        if (std::set(brief.begin(), brief.end()).size() == brief.size()) {
            return brief;
        }
    }
    return names;
}

} // namespace runlens::detail
