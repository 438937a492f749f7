#pragma once

// Unicode text, by Boost.Nowide's codec. That part of it is header-only, so nothing is linked.

#include <runlens/core/version.hpp>

#include <boost/nowide/utf/utf.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace runlens::detail {

/// Spreadsheets and text that is copied from a web page have these where a space was meant.
inline constexpr std::string_view no_break_space = "\xC2\xA0";

using utf8_codec = boost::nowide::utf::utf_traits<char>;
using utf16_codec = boost::nowide::utf::utf_traits<char16_t>;

inline constexpr char32_t replacement_character = 0xFFFD;
inline constexpr std::string_view utf8_byte_order_mark = "\xEF\xBB\xBF";

constexpr std::string_view without_byte_order_mark(std::string_view text) {
    if (text.starts_with(utf8_byte_order_mark)) {
        text.remove_prefix(utf8_byte_order_mark.size());
    }
    return text;
}

// These three take UTF-16 code units, such as JSON's `\uXXXX` escapes hold.

inline bool is_high_surrogate(char32_t unit) {
    return utf16_codec::is_first_surrogate(static_cast<std::uint16_t>(unit));
}

inline bool is_low_surrogate(char32_t unit) {
    return utf16_codec::is_second_surrogate(static_cast<std::uint16_t>(unit));
}

inline char32_t join_surrogates(char32_t high, char32_t low) {
    return utf16_codec::combine_surrogate(static_cast<std::uint16_t>(high),
                                          static_cast<std::uint16_t>(low));
}

/// What is no character, such as a lone surrogate, is written as U+FFFD.
inline void append_utf8(std::string& out, char32_t code) {
    bool const is_character = boost::nowide::utf::is_valid_codepoint(code);
    utf8_codec::encode(is_character ? code : replacement_character, std::back_inserter(out));
}

struct decoded_character {
    char32_t code = replacement_character;
    std::size_t bytes = 1;
    bool valid = false;
};

/// The first character of `text`, which is not empty. A bad byte decodes alone, as U+FFFD.
inline decoded_character decode_utf8(std::string_view text) {
    auto const* next = text.data();
    auto const code = utf8_codec::decode(next, text.data() + text.size());
    if (code == boost::nowide::utf::illegal || code == boost::nowide::utf::incomplete) {
        return {};
    }
    return {code, static_cast<std::size_t>(next - text.data()), true};
}

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
    while (!text.empty()) {
        auto const character = decode_utf8(text);
        visit(character);
        text.remove_prefix(character.bytes);
    }
}

/// How many bytes at the start of `text` pass `is_plain`, which must be cheap and have no branch.
template <class Test>
std::size_t plain_prefix(std::string_view text, Test is_plain) {
    constexpr std::size_t block = 16;
    std::size_t size = 0;
    for (; size + block <= text.size(); size += block) { // Compilers make this loop one comparison.
        unsigned char others = 0;
        for (std::size_t i = 0; i < block; ++i) {
            others |=
                static_cast<unsigned char>(!is_plain(static_cast<unsigned char>(text[size + i])));
        }
        if (others != 0) {
            break;
        }
    }
    while (size < text.size() && is_plain(static_cast<unsigned char>(text[size]))) {
        ++size;
    }
    return size;
}

/// As `for_each_character`, but each run of plain bytes, which must be ASCII, goes to `take_run`
/// whole.
template <class Test, class TakeRun, class Visit>
void for_each_run(std::string_view text, Test is_plain, TakeRun take_run, Visit visit) {
    while (!text.empty()) {
        auto const size = plain_prefix(text, is_plain);
        take_run(text.substr(0, size));
        text.remove_prefix(size);
        if (!text.empty()) {
            auto const character = decode_utf8(text);
            visit(character);
            text.remove_prefix(character.bytes);
        }
    }
}

inline constexpr auto is_ascii = [](unsigned char c) { return c < 0x80; };

inline bool is_valid_utf8(std::string_view text) {
    bool valid = true;
    for_each_run(
        text, is_ascii, [](std::string_view) {},
        [&](decoded_character c) { valid = valid && c.valid; });
    return valid;
}

inline std::size_t count_characters(std::string_view text) {
    std::size_t count = 0;
    for_each_run(
        text, is_ascii, [&](std::string_view run) { count += run.size(); },
        [&](decoded_character) { ++count; });
    return count;
}

} // namespace runlens::detail
