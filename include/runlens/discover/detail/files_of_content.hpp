#pragma once

// Reads every file of one content that some paths lead to, side by side.

#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/core/path.hpp>
#include <runlens/core/worker_pool.hpp>
#include <runlens/discover/detail/find_files.hpp>
#include <runlens/discover/detail/lost_files.hpp>
#include <runlens/io/byte_source.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The files that were named, and all those of the folders, each once. None has been opened unless
/// its kind may tell runs apart.
inline run_folder list_unopened(std::vector<std::filesystem::path> const& paths,
                                file_search search) {
    search.is_lazy = true;
    run_folder all;
    std::set<std::filesystem::path> seen;
    bool has_folder = false;
    for (auto const& given : paths) {
        auto const path = expand_home(given);
        std::error_code ignored; // Opening the file will report it.
        run_folder found{{{path, path.filename()}}};
        if (std::filesystem::is_directory(path, ignored)) {
            found = find_run_files(path, search);
            has_folder = true;
        } else {
            found.files.front().was_named = true;
        }
        for (auto& file : found.files) {
            if (seen.insert(normalize_path(file.path).lexically_normal()).second) {
                all.files.push_back(std::move(file));
            }
        }
        all.diagnostics.insert(all.diagnostics.end(), found.diagnostics.begin(),
                               found.diagnostics.end());
    }
    all.is_one_file = !has_folder && all.files.size() == 1;
    return all;
}

struct content_reading {
    file_content content = file_content::none;
    std::string_view wanted{}; ///< Such as `a memory snapshot`.
    file_search search{};
    std::size_t threads = 0; ///< 0 for as many as the cores and the memory allow.
};

/// Gives nothing for a file in a folder that holds something else.
template <class Read>
auto read_if_of_content(run_file& file, content_reading const& reading, Read const& read)
    -> std::optional<std::invoke_result_t<Read, run_file&, read_window&>> {
    constexpr std::size_t window_bytes = std::size_t{128} << 10U;
    auto const head = file_at(file.path);
    file_source raw{file.path};
    auto const text = reading.search.decode(raw, head.name, reading.search.bounds);
    read_window bytes{*text, window_bytes};
    if (!file.identity) {
        file.identity = identify(with_head(head, bytes), bytes);
    }
    // The reader says best what is wrong with a pickle that was named.
    bool const is_a_pickle =
        file.kind() == file_kind::other_pickle || file.kind() == file_kind::cut_pickle;
    if (file.content() == reading.content || (file.was_named && is_a_pickle)) {
        return read(file, bytes);
    }
    if (file.was_named) {
        throw error{error_code::wrong_format, why_not(file.kind(), reading.wanted), {head.name}};
    }
    return std::nullopt;
}

/// Calls `read(file, bytes)` for the files of that content, and gives the results in the order of
/// their paths. A file that fails is skipped with a diagnostic, unless it is the only one.
template <class Read>
auto read_files_of(run_folder& folder, content_reading const& reading, Read const& read) {
    constexpr std::uint64_t memory_per_byte = 20; // As for a compressed file.
    std::vector<run_file*> files;
    std::uint64_t largest = 0;
    for (auto& file : folder.files) {
        if (!file.skipped && (!file.identity || file.content() == reading.content)) {
            files.push_back(&file);
            std::error_code unknown;
            auto const size = file_size(file.path, unknown);
            largest = std::max(largest, unknown ? 0 : size);
        }
    }
    using result = std::invoke_result_t<Read, run_file&, read_window&>;
    std::vector<std::optional<result>> outcomes(files.size());
    std::vector<std::optional<file_failure>> failures(files.size());
    auto const workers = reading.threads > 0 || files.size() < 2
                             ? reading.threads
                             : worker_count(files.size(), largest * memory_per_byte);
    parallel_for(files.size(), workers, [&](std::size_t i) {
        try {
            outcomes[i] = read_if_of_content(*files[i], reading, read);
        } catch (error const& failure) {
            if (folder.is_one_file) {
                throw;
            }
            failures[i] = failure_of(failure);
        }
    });
    std::vector<result> results;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (auto const& failure = failures[i]) {
            folder.skip_unusable(*files[i], *failure);
        } else if (auto& outcome = outcomes[i]) {
            results.push_back(std::move(*outcome));
        }
    }
    note_lost_siblings(folder, reading.content, reading.wanted);
    return results;
}

/// For paths that hold no usable file of the content. `remedy` says how to record one.
[[noreturn]] inline void throw_none_found(std::vector<std::filesystem::path> const& paths,
                                          run_folder const& folder, std::string const& what,
                                          std::string const& remedy) {
    auto const reason = folder.diagnostics.empty()
                            ? "no " + what + " found; " + remedy
                            : "no usable " + what + " (" + folder.diagnostics.front().message + ")";
    throw error{
        error_code::wrong_format, reason, {paths.size() == 1 ? paths.front().string() : ""}};
}

} // namespace runlens::detail
