#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/list_files.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <system_error>
#include <vector>

namespace runlens::detail {

struct candidate_file {
    std::filesystem::path path;
    std::uint64_t bytes = 0;
    /// A file that the user named must be readable; one that was found may be anything.
    bool was_named = false;
};

inline candidate_file candidate_at(std::filesystem::path const& path, bool was_named) {
    std::error_code failure;
    auto const bytes = std::filesystem::file_size(path, failure);
    return {path, failure ? 0 : bytes, was_named};
}

/// The files that `paths` name or hold, in path order.
inline std::vector<candidate_file> find_candidates(std::vector<std::filesystem::path> const& paths,
                                                   std::vector<diagnostic>& diagnostics) {
    std::vector<candidate_file> files;
    for (auto const& given : paths) {
        auto const path = expand_home(given);
        std::error_code ignored; // Opening the file will report it.
        if (path == "-" || !std::filesystem::is_directory(path, ignored)) {
            files.push_back(candidate_at(path, true));
            continue;
        }
        auto const listing = list_files(path);
        for (auto const& found : listing.files) {
            files.push_back(candidate_at(found, false));
        }
        diagnostics.insert(diagnostics.end(), listing.diagnostics.begin(),
                           listing.diagnostics.end());
    }
    std::stable_sort(files.begin(), files.end(),
                     [](auto const& a, auto const& b) { return a.path < b.path; });
    return files;
}

/// What reading the largest file may take. Traces pack about 20 to 1, and the store with its
/// analyses stays under half of the JSON.
inline std::uint64_t memory_per_worker(std::vector<candidate_file> const& files) {
    std::uint64_t most = 0;
    for (auto const& file : files) {
        most = std::max(most, file.path.extension() == ".json" ? file.bytes / 2 : file.bytes * 10);
    }
    return most;
}

} // namespace runlens::detail
