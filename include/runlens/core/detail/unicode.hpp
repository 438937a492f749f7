#pragma once

#include <runlens/core/version.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

namespace runlens::detail {

inline constexpr char32_t replacement_character = 0xFFFD;
inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_high_surrogate(char32_t unit) {
    return unit >= 0xD800 && unit <= 0xDBFF;
}

constexpr bool is_low_surrogate(char32_t unit) {
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

constexpr char32_t join_surrogates(char32_t high, char32_t low) {
    return 0x10000 + ((high - 0xD800) << 10U) + (low - 0xDC00);
}

/// A lone surrogate is written as U+FFFD.
inline void append_utf8(std::string& out, char32_t code) {
    if (is_high_surrogate(code) || is_low_surrogate(code)) {
        code = replacement_character;
    }
    constexpr std::array<char32_t, 4> lead_marks{0x00, 0xC0, 0xE0, 0xF0};
    unsigned const tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    out += static_cast<char>(lead_marks[tail] | (code >> (6 * tail)));
    for (unsigned left = tail; left > 0; --left) {
        out += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
    }
}

struct decoded_character {
    char32_t code = replacement_character;
    std::size_t bytes = 1;
    bool valid = false;
};

/// The first character of `text`, which is not empty. A bad byte decodes alone, as U+FFFD.
constexpr decoded_character decode_utf8(std::string_view text) {
    char32_t const lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {lead, 1, true};
    }
    std::size_t const bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < bytes) {
        return {};
    }
    char32_t code = lead & (0x7FU >> bytes);
    for (char const c : text.substr(1, bytes - 1)) {
        char32_t const next = static_cast<unsigned char>(c);
        if ((next & 0xC0U) != 0x80) {
            return {};
        }
        code = (code << 6U) | (next & 0x3FU);
    }
    bool const overlong = (bytes == 3 && code < 0x800) || (bytes == 4 && code < 0x10000);
    if (overlong || code > 0x10FFFF || is_high_surrogate(code) || is_low_surrogate(code)) {
        return {};
    }
    return {code, bytes, true};
}

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        auto const character = decode_utf8(text);
        visit(character);
        text.remove_prefix(character.bytes);
    }
}

inline bool is_valid_utf8(std::string_view text) {
    bool valid = true;
    for_each_character(text, [&](decoded_character c) { valid = valid && c.valid; });
    return valid;
}

inline std::size_t count_characters(std::string_view text) {
    std::size_t count = 0;
    for_each_character(text, [&](decoded_character) { ++count; });
    return count;
}

/// Converts as much of `bytes` as holds whole characters, and returns how many bytes that was.
inline std::size_t append_utf16_as_utf8(std::string& out, std::string_view bytes, bool big_endian) {
    auto const unit_at = [&](std::size_t at) {
        char32_t const first = static_cast<unsigned char>(bytes[at]);
        char32_t const second = static_cast<unsigned char>(bytes[at + 1]);
        return big_endian ? (first << 8U) | second : (second << 8U) | first;
    };
    std::size_t at = 0;
    while (at + 2 <= bytes.size()) {
        char32_t const unit = unit_at(at);
        if (is_high_surrogate(unit) && at + 4 > bytes.size()) {
            break;
        }
        bool const is_pair = is_high_surrogate(unit) && is_low_surrogate(unit_at(at + 2));
        append_utf8(out, is_pair ? join_surrogates(unit, unit_at(at + 2)) : unit);
        at += is_pair ? 4 : 2;
    }
    return at;
}

} // namespace runlens::detail
