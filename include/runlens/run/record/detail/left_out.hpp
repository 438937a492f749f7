#pragma once

// Finds what reading left out of a run's figures. A gate on such a figure cannot pass.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/metrics/detail/left_out_wording.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

/// Whether it says that records of a log or a trace were not read, rather than repaired.
inline bool tells_of_unread_data(diagnostic const& found) {
    return is_any_of(found.code,
                     {diagnostic_code::truncated, diagnostic_code::corrupt_stream,
                      diagnostic_code::trailing_data, diagnostic_code::unreadable_text,
                      diagnostic_code::log_not_read, diagnostic_code::bad_line,
                      diagnostic_code::bad_checksum, diagnostic_code::bad_record,
                      diagnostic_code::bad_row, diagnostic_code::bad_event,
                      diagnostic_code::unpaired_event, diagnostic_code::negative_duration,
                      diagnostic_code::zero_timestamp});
}

/// `found` are the diagnostics of reading `what`.
inline std::optional<std::string> left_out_within(std::string_view what,
                                                  std::span<diagnostic const> found) {
    auto const first = std::ranges::find_if(found, tells_of_unread_data);
    return first == found.end() ? std::nullopt
                                : std::optional{left_out_words::read_in_part(what, first->code)};
}

inline bool have_same_bytes(std::filesystem::path const& one, std::filesystem::path const& other) {
    using bytes = std::istreambuf_iterator<char>;
    std::error_code failure;
    if (file_size(one, failure) != file_size(other, failure) || failure) {
        return false;
    }
    std::ifstream first{one, std::ios::binary};
    std::ifstream second{other, std::ios::binary};
    return first && second && std::equal(bytes{first}, bytes{}, bytes{second}, bytes{});
}

/// The first file that may hold `content`, was not read, and is no copy of one that was.
inline std::optional<std::string> left_out_file(run_folder& folder, file_content content) {
    auto const read = folder.holding(content);
    std::set<std::string> families;
    for (auto const* const file : read) {
        families.insert(without_digits(file->relative));
    }
    for (auto const& file : folder.files) {
        // A file that is damaged past knowing may still be named like those that were read.
        bool const counts =
            file.content() == file_content::none
                ? families.contains(without_digits(file.relative)) ||
                      (file.is_left_out && !file.identity && is_named_as_data(file.path))
                : file.is_left_out && file.content() == content;
        if (counts && std::ranges::none_of(read, [&](run_file const* other) {
                return have_same_bytes(file.path, other->path);
            })) {
            return left_out_words::file_not_read(file.relative.string(), file.skipped.value_or(""));
        }
    }
    auto const entry = std::ranges::find_if(folder.unlisted, is_named_as_data);
    return entry == folder.unlisted.end() ? std::nullopt
                                          : std::optional{left_out_words::file_not_read(
                                                entry->string(), "it cannot be opened")};
}

} // namespace runlens::detail
