#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/run/description/command_line.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

/// Uses bash's `$'...'`, in which every byte but plain ASCII is written as `\xNN`.
inline std::string escaped_shell_word(std::string_view word) {
    std::string quoted = "$'";
    for (char const c : word) {
        bool const is_plain = c >= ' ' && c <= '~' && c != '\\' && c != '\'';
        if (is_plain) {
            quoted += c;
        } else {
            quoted += "\\x" + to_hex(static_cast<unsigned char>(c), 2);
        }
    }
    return quoted + '\'';
}

/// Control characters and bad bytes take bash's `$'...'`, so that the text stays one clean line.
inline std::string shell_word(std::string_view word) {
    auto const is_safe = [](char c) {
        return is_letter(c) || is_digit(c) || contains("_-+=:,./@%", {&c, 1});
    };
    if (!word.empty() && std::all_of(word.begin(), word.end(), is_safe)) {
        return std::string{word};
    }
    if (printable(word) != word) {
        return escaped_shell_word(word);
    }
    std::string quoted = "'";
    for (char const c : word) {
        if (c == '\'') {
            quoted += "'\\''";
        } else {
            quoted += c;
        }
    }
    return quoted + '\'';
}

} // namespace detail

RUNLENS_INLINE std::string quote_command(std::vector<std::string> const& words) {
    std::string line;
    for (auto const& word : words) {
        line += (line.empty() ? "" : " ") + detail::shell_word(word);
    }
    return line;
}

} // namespace runlens
