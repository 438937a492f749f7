#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/detail/quoting.hpp>

#include <string>
#include <string_view>

namespace runlens::detail {

/// Characters that a terminal acts on, that reorder or break the line around them, or that YAML
/// forbids.
constexpr bool is_control(char32_t code) {
    bool const is_terminal_control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
    bool const breaks_line = code == 0x2028 || code == 0x2029;
    bool const changes_direction =
        (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    bool const is_forbidden_in_yaml = code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
    return is_terminal_control || breaks_line || changes_direction || is_forbidden_in_yaml;
}

inline constexpr auto is_printable_ascii = [](unsigned char c) {
    return static_cast<unsigned char>(c - ' ') < 0x7F - ' ';
};

RUNLENS_INLINE void append_escape(std::string& out, char32_t code) {
    switch (code) {
    case '\n':
        out += "\\n";
        break;
    case '\r':
        out += "\\r";
        break;
    case '\t':
        out += "\\t";
        break;
    default:
        out += "\\u" + to_hex(code, 4);
    }
}

RUNLENS_INLINE void append_quoted(std::string& out, std::string_view text) {
    out += '"';
    auto const is_plain = [](unsigned char c) {
        return (c == '"' ? 0 : 1) & (c == '\\' ? 0 : 1) & (is_printable_ascii(c) ? 1 : 0);
    };
    for_each_run(
        text, is_plain, [&](std::string_view run) { out += run; },
        [&](decoded_character c) {
            if (c.code == '"' || c.code == '\\') {
                out += '\\';
            }
            if (is_control(c.code)) {
                append_escape(out, c.code);
            } else {
                append_utf8(out, c.code);
            }
        });
    out += '"';
}

RUNLENS_INLINE std::string defuse_controls(std::string_view text, std::u32string_view allowed) {
    std::string out;
    for_each_run(
        text, is_printable_ascii, [&](std::string_view run) { out += run; },
        [&](decoded_character c) {
            if (is_control(c.code) && allowed.find(c.code) == std::u32string_view::npos) {
                append_escape(out, c.code);
            } else {
                append_utf8(out, c.code);
            }
        });
    return out;
}

} // namespace runlens::detail
