#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/format/escape.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {
namespace detail {

/// Control characters and bad bytes take bash's `$'...'`, so that the text stays one clean line.
inline std::string shell_word(std::string_view word) {
    auto const is_safe = [](char c) {
        return is_letter(c) || is_digit(c) || contains("_-+=:,./@%", {&c, 1});
    };
    if (!word.empty() && std::all_of(word.begin(), word.end(), is_safe)) {
        return std::string{word};
    }
    bool const needs_escapes = printable(word) != word;
    std::string quoted = needs_escapes ? "$'" : "'";
    for (char const c : word) {
        constexpr std::string_view hex = "0123456789abcdef";
        auto const byte = static_cast<unsigned char>(c);
        if (needs_escapes && (byte < 0x20 || byte >= 0x7F || c == '\\' || c == '\'')) {
            quoted += {'\\', 'x', hex[byte >> 4U], hex[byte & 0xFU]};
        } else {
            quoted += c == '\'' ? "'\\''" : std::string(1, c);
        }
    }
    return quoted + '\'';
}

} // namespace detail

/// One line that a shell splits back into these words.
inline std::string quote_command(std::vector<std::string> const& words) {
    std::string line;
    for (auto const& word : words) {
        line += (line.empty() ? "" : " ") + detail::shell_word(word);
    }
    return line;
}

} // namespace runlens
