#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/job_options.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace runlens::detail {

struct candidate_file {
    std::filesystem::path path;
    std::uint64_t bytes = 0;
    /// A file that the user named must be readable; one that was found may be anything.
    bool was_named = false;
    std::optional<file_identity> identity{}; ///< Unknown until the file has been opened.
};

candidate_file candidate_at(std::filesystem::path const& path, bool was_named,
                            std::optional<file_identity> identity = {});

/// The files that `paths` name or hold, in path order. Of a folder's runs, one is taken.
std::vector<candidate_file> find_candidates(std::vector<std::filesystem::path> const& paths,
                                            job_options const& options, decoder decode,
                                            std::vector<diagnostic>& diagnostics);

/// What reading the largest file may take. Traces pack about 20 to 1, and the store with its
/// analyses stays under half of the JSON.
std::uint64_t memory_per_worker(std::vector<candidate_file> const& files);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/trace_files.ipp>
#endif
