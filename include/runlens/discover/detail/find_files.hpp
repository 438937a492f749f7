#pragma once

// Lists a folder, says what its files are, and keeps those of one run.

#include <runlens/core/limits.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/io/detail/decoder.hpp>

#include <filesystem>
#include <vector>

namespace runlens::detail {

struct file_search {
    decoder decode = nullptr;
    limits bounds{};
    std::vector<own_format> own{};
    /// Leaves a file unopened unless its kind may tell runs apart. Whoever reads it identifies it.
    bool is_lazy = false;
};

/// The files of every run in a folder, or the one file that `path` is. A pipe is an error, since
/// what is taken from it could not be read again.
run_folder find_files(std::filesystem::path const& path, file_search const& search);

/// Likewise, but where a folder holds several runs, the files of all but one are skipped.
run_folder find_run_files(std::filesystem::path const& path, file_search const& search);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/discover/detail/find_files.ipp>
#endif
