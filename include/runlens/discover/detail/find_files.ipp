#pragma once

#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/discover/detail/find_files.hpp>
#include <runlens/discover/detail/one_run.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/list_files.hpp>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

namespace runlens::detail {

RUNLENS_INLINE run_folder find_files(std::filesystem::path const& path, file_search const& search) {
    auto const root = expand_home(path);
    std::error_code ignored; // Opening the file will report it.
    if (root == "-" || std::filesystem::is_other(root, ignored)) {
        throw error{error_code::invalid_argument,
                    "a run must be a folder or a file, not a pipe",
                    {.file = input_name(root)}};
    }
    if (!std::filesystem::is_directory(root, ignored)) {
        return {{{root, root.filename(), identify(root, search.decode, search.bounds, search.own)}},
                true};
    }
    auto listing = list_files(root);
    run_folder folder{.diagnostics = std::move(listing.diagnostics)};
    for (auto const& entry : listing.skipped) {
        folder.unlisted.push_back(entry.lexically_relative(root));
    }
    for (auto const& entry : listing.files) {
        folder.files.push_back({entry, entry.lexically_relative(root)});
    }
    bool const may_hold_runs = std::ranges::any_of(
        folder.files, [](auto const& file) { return file.relative.has_parent_path(); });
    for (auto& file : folder.files) {
        if (std::find(file.relative.begin(), file.relative.end(), ".git") != file.relative.end()) {
            file.skipped = no_part_of_a_run;
        } else if (!search.is_lazy ||
                   (may_hold_runs && file_size(file.path, ignored) <= file_head::head_bytes)) {
            folder.try_reading(file, [&] {
                file.identity = identify(file.path, search.decode, search.bounds, search.own);
            });
        }
    }
    return folder;
}

RUNLENS_INLINE run_folder find_run_files(std::filesystem::path const& path,
                                         file_search const& search) {
    auto folder = find_files(path, search);
    if (!folder.is_one_file) {
        keep_one_run(folder, expand_home(path));
    }
    return folder;
}

} // namespace runlens::detail
