#pragma once

// The text of a document that people edit: its encoding, its lines, and errors that show them.

#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/escape.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace runlens::detail {

/// UTF-8 without a byte order mark. UTF-16 is told by its mark, or by the zero byte in a first
/// character that is ASCII.
inline std::string to_plain_utf8(std::string_view bytes) {
    bool const big_endian = bytes.starts_with("\xFE\xFF") || (bytes.size() > 1 && bytes[0] == '\0');
    bool const little_endian =
        bytes.starts_with("\xFF\xFE") || (bytes.size() > 1 && bytes[1] == '\0');
    std::string text;
    if (big_endian || little_endian) {
        append_utf16_as_utf8(text, bytes, big_endian);
    } else {
        text = bytes;
    }
    return text.starts_with(utf8_byte_order_mark) ? text.substr(utf8_byte_order_mark.size()) : text;
}

struct source_text {
    std::string_view text;
    std::shared_ptr<std::string const> file;
};

/// Turns byte offsets into lines and columns, in linear time if they are asked for in order.
class line_counter {
public:
    explicit line_counter(source_text const& source) : source_{source} {}

    annotation at(std::size_t offset) {
        if (offset < offset_) {
            *this = line_counter{source_};
        }
        for (; offset_ < std::min(offset, source_.text.size()); ++offset_) {
            char const c = source_.text[offset_];
            line_ += c == '\n' ? 1U : 0U;
            column_ = c == '\n' ? 1 : column_ + ((c & 0xC0) == 0x80 ? 0U : 1U);
        }
        return {.file = source_.file, .line = line_, .column = column_};
    }

private:
    source_text source_;
    std::size_t offset_ = 0;
    std::uint32_t line_ = 1;
    std::uint32_t column_ = 1;
};

/// A line, or the part of a long one around `column`, with a caret under that column.
inline std::string excerpt(std::string_view text, std::size_t line, std::size_t column) {
    constexpr std::size_t context = 60;
    for (std::size_t passed = 1; passed < line && contains(text, "\n"); ++passed) {
        text.remove_prefix(text.find('\n') + 1);
    }
    std::string before;
    std::string after;
    std::size_t at = 0;
    for_each_character(text.substr(0, text.find_first_of("\r\n")), [&](decoded_character c) {
        if (++at + context >= column && at <= column + context) {
            append_utf8(at < column ? before : after, c.code == '\t' ? ' ' : c.code);
        }
    });
    auto const number = "  " + std::to_string(line);
    before = printable(before);
    return number + " | " + before + printable(after) + '\n' + std::string(number.size(), ' ') +
           " | " + std::string(count_characters(before), ' ') + '^';
}

[[noreturn]] inline void throw_syntax(source_text const& source, annotation const& place,
                                      std::string const& message) {
    throw error{error_code::syntax, message + '\n' + excerpt(source.text, place.line, place.column),
                location_of(&place, {})};
}

inline void require_utf8(source_text const& source) {
    for (std::size_t at = 0; at < source.text.size();) {
        auto const character = decode_utf8(source.text.substr(at));
        if (!character.valid) {
            throw_syntax(source, line_counter{source}.at(at),
                         "the text is not UTF-8; save the file as UTF-8");
        }
        at += character.bytes;
    }
}

inline diagnostic integer_rounded(annotation const& place) {
    return {"integer_rounded",
            located(location_of(&place, {}),
                    "an integer does not fit 64 bits, and was read as a double")};
}

inline void check_nesting(std::size_t depth, limits const& bounds, annotation const& place) {
    if (depth > bounds.nesting_depth) {
        throw_past_limit("nesting_depth", bounds.nesting_depth, location_of(&place, {}));
    }
}

/// Counts what aliases and references copy, and how deep that makes the tree.
class expansion_budget {
public:
    explicit expansion_budget(limits const& bounds) : limits_{bounds} {}

    void spend(boost::json::value const& copied, std::size_t depth, annotation const& place) {
        constexpr std::size_t bytes_per_value = 64;
        spent_ += bytes_per_value + (copied.is_string() ? copied.get_string().size() : 0);
        if (spent_ > limits_.expansion_bytes) {
            throw_past_limit("expansion_bytes", limits_.expansion_bytes, location_of(&place, {}));
        }
        check_nesting(depth + (copied.is_structured() ? 1 : 0), limits_, place);
        for (std::size_t i = 0; i < child_count(copied); ++i) {
            spent_ += copied.is_object() ? key_at(copied, i).size() : 0;
            spend(*child_at({&copied}, i).value, depth + 1, place);
        }
    }

private:
    limits limits_;
    std::size_t spent_ = 0;
};

} // namespace runlens::detail
