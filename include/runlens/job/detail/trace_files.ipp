#pragma once

#include <runlens/core/path.hpp>
#include <runlens/io/list_files.hpp>
#include <runlens/job/detail/trace_files.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <system_error>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE candidate_file candidate_at(std::filesystem::path const& path, bool was_named) {
    std::error_code failure;
    auto const bytes = std::filesystem::file_size(path, failure);
    return {path, failure ? 0 : bytes, was_named};
}

RUNLENS_INLINE std::vector<candidate_file>
find_candidates(std::vector<std::filesystem::path> const& paths,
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

RUNLENS_INLINE std::uint64_t memory_per_worker(std::vector<candidate_file> const& files) {
    std::uint64_t most = 0;
    for (auto const& file : files) {
        most = std::max(most, file.path.extension() == ".json" ? file.bytes / 2 : file.bytes * 10);
    }
    return most;
}

} // namespace runlens::detail
