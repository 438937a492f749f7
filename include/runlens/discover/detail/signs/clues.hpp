#pragma once

// What the signs of every kind of file go by, worked out once.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/json_head.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/file_head.hpp>
#include <runlens/io/detail/read_window.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>

namespace runlens::detail {

struct file_clues {
    file_head const& file;
    read_window& bytes; ///< The whole file, for the rare sign that lies past the head.
    std::filesystem::path name = plain_name(file.name);
    std::string stem = name.stem().string();
    std::string extension = name.extension().string();
    /// The head, less the space around it, with every line ending in LF.
    std::string text = with_line_feeds(without_leading_space(file.head));

    static std::string with_line_feeds(std::string_view head) {
        std::string lines{head};
        for (auto at = lines.find('\r'); at != std::string::npos; at = lines.find('\r', at)) {
            lines[at] = '\n';
        }
        return lines;
    }
};

/// The lines of a text log often start with a time in brackets.
inline bool may_be_json(file_clues const& clues) {
    return clues.text.starts_with('{') ||
           (clues.text.starts_with('[') && clues.extension != ".log");
}

/// Whether the text is an object whose first key is one of `keys`.
inline bool opens_with_key(file_clues const& clues, word_list keys) {
    std::string_view const text = clues.text;
    return text.starts_with('{') && std::ranges::any_of(keys, [&](std::string_view key) {
               return trim(text.substr(1)).starts_with('"' + std::string{key} + '"');
           });
}

} // namespace runlens::detail
