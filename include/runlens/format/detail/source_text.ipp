#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>
#include <runlens/core/detail/redaction/value_extent.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/detail/utf16.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/format/escape.hpp>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace runlens::detail {

RUNLENS_INLINE std::string to_plain_utf8(std::string_view bytes) {
    std::string converted;
    if (auto const order = utf16_order_by_mark(bytes)) {
        append_utf16_as_utf8(converted, bytes, *order);
        bytes = converted;
    }
    return std::string{without_byte_order_mark(bytes)};
}

RUNLENS_INLINE annotation line_counter::at(std::size_t offset) {
    if (offset < offset_) {
        *this = line_counter{source_};
    }
    for (; offset_ < std::min(offset, source_.text.size()); ++offset_) {
        char const c = source_.text[offset_];
        if (c == '\n') {
            ++line_;
            column_ = 1;
        } else if (utf8_codec::is_lead(c)) {
            ++column_;
        }
    }
    return {.file = source_.file, .line = line_, .column = column_};
}

/// A star for each character of a secret, so that lines and columns stay where they are.
inline std::string with_secrets_starred(std::string_view text) {
    return replace_secrets(text, find_secrets(text), [](found_secret const& secret) {
        std::string stars;
        for_each_character(secret.text,
                           [&](decoded_character c) { stars += c.code == '\n' ? '\n' : '*'; });
        return stars;
    });
}

/// `text` as far as the end of that line, without the line break.
inline std::string_view first_lines(std::string_view text, std::size_t count) {
    std::size_t start = 0;
    for (std::size_t line = 1; line < count && contains(text.substr(start), "\n"); ++line) {
        start = text.find('\n', start) + 1;
    }
    return text.substr(0, text.find_first_of("\r\n", start));
}

inline std::string_view last_line(std::string_view text) {
    return text.substr(text.rfind('\n') + 1);
}

inline std::set<std::string_view> long_words_of(std::string_view text) {
    constexpr std::size_t shortest = 4;
    std::set<std::string_view> words;
    while (!text.empty()) {
        auto const word = leading_name(text);
        if (word.size() >= shortest) {
            words.insert(word);
        }
        text.remove_prefix(std::max<std::size_t>(word.size(), 1));
    }
    return words;
}

/// A parser's `message`, less the words of `line` that were starred in `shown`.
inline std::string without_starred_words(std::string_view message, std::string_view line,
                                         std::string_view shown) {
    auto const all = long_words_of(line);
    auto const kept = long_words_of(shown);
    std::string out;
    while (!message.empty()) {
        auto const word = message.substr(0, std::max<std::size_t>(leading_name(message).size(), 1));
        out += all.contains(word) && !kept.contains(word) ? redacted : word;
        message.remove_prefix(word.size());
    }
    return out;
}

/// A line, or the part of a long one around `column`, with a caret under that column.
inline std::string excerpt(std::string_view shown, std::size_t line, std::size_t column) {
    constexpr std::size_t context = 60;
    std::string before;
    std::string after;
    std::size_t at = 0;
    for_each_character(shown, [&](decoded_character c) {
        ++at;
        if (at + context < column || at > column + context) {
            return;
        }
        auto& side = at < column ? before : after;
        append_utf8(side, c.code == '\t' ? ' ' : c.code);
    });
    auto const number = "  " + std::to_string(line);
    before = printable(before);
    return number + " | " + before + printable(after) + '\n' + std::string(number.size(), ' ') +
           " | " + std::string(count_characters(before), ' ') + '^';
}

RUNLENS_INLINE void throw_syntax(source_text const& source, annotation const& place,
                                 std::string const& message) {
    // The line is read under the keys above it, and alone too, as a stray quote above may mislead.
    auto const text = first_lines(source.text, place.line);
    auto const shown = with_secrets_starred(last_line(with_secrets_starred(text)));
    throw error{error_code::syntax,
                without_starred_words(message, last_line(text), shown) + '\n' +
                    excerpt(shown, place.line, place.column),
                location_of(&place, {})};
}

RUNLENS_INLINE void require_utf8(source_text const& source) {
    for (std::size_t at = 0; at < source.text.size();) {
        auto const character = decode_utf8(source.text.substr(at));
        if (!character.valid) {
            throw_syntax(source, line_counter{source}.at(at),
                         "the text is not UTF-8; save the file as UTF-8");
        }
        at += character.bytes;
    }
}

RUNLENS_INLINE diagnostic integer_rounded(annotation const& place) {
    return {diagnostic_code::integer_rounded,
            located(location_of(&place, {}), "an integer does not fit 64 bits, so it is read as a "
                                             "double; it is written back as typed")};
}

RUNLENS_INLINE void check_nesting(std::size_t depth, limits const& bounds,
                                  annotation const& place) {
    if (depth > bounds.nesting_depth) {
        throw_past_limit("nesting_depth", bounds.nesting_depth, location_of(&place, {}));
    }
}

} // namespace runlens::detail
