#pragma once

// Where the values of a document stand in its text, and changes to that text.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/file_format.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

enum class outline_kind : std::uint8_t {
    whole, ///< The node can only be replaced, as a scalar is.
    alias,
    list,
    mapping,
};

/// A node as written: aliases and merge keys are not expanded. Places are byte offsets.
struct outline {
    outline_kind kind = outline_kind::whole;
    std::size_t begin = 0; ///< The node's anchor and tag lie inside.
    std::size_t end = 0;
    std::size_t entry_begin = 0; ///< The node's key or dash, or else `begin`.
    std::size_t key_end = 0;     ///< 0 for a node that is no member.
    std::string key{};
    std::string anchor{};
    bool is_block = false; ///< A collection without brackets.
    bool is_merge = false; ///< The key is YAML's `<<`.
    std::vector<outline> children{};
};

struct text_edit {
    std::size_t begin;
    std::size_t end;
    std::string replacement{};
};

/// Of two edits that overlap, the later is left out.
inline std::string apply_edits(std::string_view text, std::vector<text_edit> edits) {
    std::stable_sort(edits.begin(), edits.end(),
                     [](text_edit const& a, text_edit const& b) { return a.begin < b.begin; });
    std::string out;
    std::size_t done = 0;
    for (auto const& edit : edits) {
        if (edit.begin >= done) {
            out.append(text.substr(done, edit.begin - done)).append(edit.replacement);
            done = edit.end;
        }
    }
    return out.append(text.substr(done));
}

inline std::size_t line_begin(std::string_view text, std::size_t at) {
    return text.substr(0, at).find_last_of("\r\n") + 1;
}

inline std::size_t line_end(std::string_view text, std::size_t at) {
    return std::min(text.find_first_of("\r\n", at), text.size());
}

inline std::size_t next_line_begin(std::string_view text, std::size_t at) {
    auto const end = line_end(text, at);
    return std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
}

inline std::size_t after_spaces(std::string_view text, std::size_t at) {
    return std::min(text.find_first_not_of(" \t", at), text.size());
}

inline std::size_t before_spaces(std::string_view text, std::size_t at) {
    return text.substr(0, at).find_last_not_of(" \t") + 1;
}

inline bool starts_its_line(std::string_view text, std::size_t at) {
    auto const before = before_spaces(text, at);
    return before == 0 || text[before - 1] == '\n' || text[before - 1] == '\r';
}

/// The end of the comment that starts at `at`, or else `at`.
inline std::size_t after_comment(std::string_view text, std::size_t at, file_format format) {
    auto const rest = text.substr(at);
    if (format == file_format::json && rest.starts_with("/*")) {
        return std::min(text.find("*/", at + 2), text.size() - 2) + 2;
    }
    return rest.starts_with(format == file_format::json ? "//" : "#") ? line_end(text, at) : at;
}

/// The first place from `at` on that is neither white space nor in a comment.
inline std::size_t next_token(std::string_view text, std::size_t at, file_format format) {
    for (;;) {
        auto const visible = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
        at = after_comment(text, visible, format);
        if (at == visible) {
            return at;
        }
    }
}

/// The line break that the text uses.
inline std::string line_break_of(std::string_view text) {
    auto const end = line_end(text, 0);
    return end == text.size() ? "\n"
                              : std::string{text.substr(end, next_line_begin(text, 0) - end)};
}

} // namespace runlens::detail
