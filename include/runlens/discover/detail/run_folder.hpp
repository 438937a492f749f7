#pragma once

// The files of a run, and what became of each.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/discover/detail/file_failure.hpp>
#include <runlens/discover/detail/identify.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

inline constexpr char const* no_part_of_a_run = "no part of a run record";
inline constexpr char const* of_another_run = "of another run";

struct run_file {
    std::filesystem::path path;
    std::filesystem::path relative;          ///< From the run's folder.
    std::optional<file_identity> identity{}; ///< Unknown unless the file was opened.
    std::optional<std::string> skipped{};    ///< The reason, if it is.
    /// The file is skipped though it may hold figures of its own, unlike a twin or a deleted run.
    bool is_left_out = false;
    bool was_named = false; ///< The user gave its path, and not only its folder's.

    [[nodiscard]] file_kind kind() const { return identity.value_or(file_identity{}).kind; }
    [[nodiscard]] file_content content() const {
        return identity.value_or(file_identity{}).content;
    }
};

struct run_folder {
    std::vector<run_file> files{};
    bool is_one_file = false;
    std::vector<diagnostic> diagnostics{};
    std::vector<std::filesystem::path> unlisted{}; ///< Entries that could not be opened.

    [[nodiscard]] std::vector<run_file*> holding(file_content content) {
        std::vector<run_file*> found;
        for (auto& file : files) {
            if (!file.skipped && file.content() == content) {
                found.push_back(&file);
            }
        }
        return found;
    }

    void skip_unusable(run_file& file, file_failure const& failure) {
        file.skipped = failure.reason;
        file.is_left_out = true;
        diagnostics.push_back({diagnostic_code::file_skipped, failure.message + "; skipped"});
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
            skip_unusable(file, failure_of(failure));
        }
    }
};

} // namespace runlens::detail
