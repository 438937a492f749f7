#pragma once

// The lines of a text log, one at a time. They end in LF, CRLF or CR.

#include <runlens/core/limits.hpp>
#include <runlens/io/detail/read_window.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens::detail {

/// Passes over spaces and line ends, and adds the lines to `where.line`. It stops at a tab, which
/// may begin a row whose first field is empty.
inline void skip_blank_lines(read_window& input, limits const& bounds, location& where) {
    auto const start = input.offset();
    while (!input.peek(1).empty()) {
        auto const text = input.view();
        auto const blank = text.substr(0, text.find_first_not_of(" \r\n"));
        if (blank.empty()) {
            return;
        }
        if (input.offset() - start > bounds.record_bytes) {
            throw_past_limit("record_bytes", bounds.record_bytes, where);
        }
        char const end = blank.find('\n') == std::string_view::npos ? '\r' : '\n';
        *where.line += static_cast<std::uint64_t>(std::ranges::count(blank, end));
        input.consume(blank.size());
    }
}

/// The first CR or LF that surely ends a line: a CR at the end of `text` may be half of a CRLF. It
/// searches in parts, since a file may have only one of the two.
inline std::size_t find_line_end(std::string_view text) {
    constexpr std::size_t part_size = 1024;
    for (std::size_t start = 0; start < text.size(); start += part_size) {
        auto const part = text.substr(start, part_size);
        auto const feed = part.find('\n');
        if (auto const end = std::min(feed, part.substr(0, feed).find('\r')); end < part.size()) {
            return end == feed || start + end + 1 < text.size() ? start + end
                                                                : std::string_view::npos;
        }
    }
    return std::string_view::npos;
}

/// The next line that is not blank, without its end; nothing after the last. It is valid until the
/// next call. `where.line` becomes its number.
inline std::optional<std::string_view> next_line(read_window& input, limits const& bounds,
                                                 location& where) {
    where.line = where.line.value_or(0) + 1;
    skip_blank_lines(input, bounds, where);

    auto end = find_line_end(input.view());
    bool may_have_more = true;
    while (end == std::string_view::npos && may_have_more) {
        if (input.view().size() > bounds.record_bytes) {
            throw_past_limit("record_bytes", bounds.record_bytes, where);
        }
        may_have_more = input.extend();
        end = find_line_end(input.view());
    }
    auto const text = input.view();
    if (text.empty()) {
        return std::nullopt;
    }
    end = std::min(end, text.size() - (text.ends_with('\r') ? 1 : 0));
    input.consume(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    return text.substr(0, end);
}

/// For the line that `next_line` has just given.
inline bool has_line_end(std::string_view line, read_window const& input) {
    return line.data() + line.size() != input.view().data();
}

} // namespace runlens::detail
