#pragma once

/// @file
/// Walks a folder in an order that does not depend on the file system.

#include <runlens/core/diagnostic.hpp>

#include <filesystem>
#include <vector>

namespace runlens {

/// What `list_files` found, and what it passed over.
struct file_listing {
    std::vector<std::filesystem::path> files{};   ///< In path order.
    std::vector<diagnostic> diagnostics{};        ///< There is one for each entry that was skipped.
    std::vector<std::filesystem::path> skipped{}; ///< The entries that were passed over.
};

/// The regular files below `folder`. Symbolic links are followed, and a file or folder that several
/// links lead to is listed once. Jupyter's `.ipynb_checkpoints`, which holds old copies, is left
/// out. Entries that cannot be read become diagnostics; if that is `folder` itself, an error.
file_listing list_files(std::filesystem::path const& folder);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/io/list_files.ipp>
#endif
