#pragma once

#include <runlens/core/path.hpp>
#include <runlens/discover/detail/find_files.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <system_error>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE candidate_file candidate_at(std::filesystem::path const& path, bool was_named,
                                           std::optional<file_identity> identity) {
    std::error_code failure;
    auto const bytes = std::filesystem::file_size(path, failure);
    return {path, failure ? 0 : bytes, was_named, identity};
}

RUNLENS_INLINE std::vector<candidate_file>
find_candidates(std::vector<std::filesystem::path> const& paths, job_options const& options,
                decoder decode, std::vector<diagnostic>& diagnostics) {
    std::vector<candidate_file> files;
    for (auto const& given : paths) {
        auto const path = expand_home(given);
        std::error_code ignored; // Opening the file will report it.
        if (path == "-" || !std::filesystem::is_directory(path, ignored)) {
            files.push_back(candidate_at(path, true));
            continue;
        }
        auto const folder = find_run_files(
            path, {decode, options.read.limits, own_formats_of(options.readers), true});
        for (auto const& file : folder.files) {
            if (!file.skipped) {
                files.push_back(candidate_at(file.path, false, file.identity));
            }
        }
        diagnostics.insert(diagnostics.end(), folder.diagnostics.begin(), folder.diagnostics.end());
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
