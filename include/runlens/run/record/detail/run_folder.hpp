#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/run/record/detail/file_content.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

struct run_file {
    std::filesystem::path path;
    std::filesystem::path relative; ///< From the run's folder.
    file_content content = file_content::unknown;
    std::string trace_format{};
    std::optional<std::string> skipped{}; ///< The reason, if it is.
    /// It is skipped though it may hold figures of its own, unlike a twin or a deleted run.
    bool is_left_out = false;
    bool was_opened = false;
};

/// The files of a run, and what became of each.
struct run_folder {
    std::vector<run_file> files{};
    bool is_one_file = false;
    std::vector<diagnostic> diagnostics{};
    std::vector<std::filesystem::path> unlisted{}; ///< Entries that could not be opened.

    [[nodiscard]] std::vector<run_file*> holding(std::initializer_list<file_content> contents) {
        std::vector<run_file*> found;
        for (auto& file : files) {
            if (!file.skipped &&
                std::find(contents.begin(), contents.end(), file.content) != contents.end()) {
                found.push_back(&file);
            }
        }
        return found;
    }

    /// Marks a file that cannot be used, and says why. `message` starts with its name.
    void skip_unusable(run_file& file, std::string const& message) {
        auto const first_line = message.substr(0, message.find('\n'));
        auto const place = file.path.string() + ':';
        file.skipped = trim(
            std::string_view{first_line}.substr(first_line.starts_with(place) ? place.size() : 0));
        file.is_left_out = true;
        diagnostics.push_back({"file_skipped", first_line + "; skipped"});
    }

    /// Calls `read`. Its failure is an error only for a file that the user named.
    template <class Read>
    void try_reading(run_file& file, Read read) {
        try {
            read();
        } catch (error const& failure) {
            if (is_one_file) {
                throw;
            }
            skip_unusable(file, failure.what());
        }
    }
};

} // namespace runlens::detail
