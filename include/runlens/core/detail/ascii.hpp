#pragma once

// Text helpers that, unlike <cctype> and strtol, do not depend on the locale.

#include <runlens/core/version.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

constexpr bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

constexpr bool is_space(char c) {
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr bool is_letter(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

constexpr bool is_hex_digit(char c) {
    return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'f');
}

/// Bytes outside ASCII count, since C++ identifiers may be UTF-8.
constexpr bool is_identifier_char(char c) {
    return is_letter(c) || is_digit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

inline std::string to_lower(std::string_view text) {
    std::string lower{text};
    for (char& c : lower) {
        c = to_lower(c);
    }
    return lower;
}

constexpr bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline bool consists_of(std::string_view text, std::string_view alphabet) {
    return !text.empty() && text.find_first_not_of(alphabet) == std::string_view::npos;
}

using word_list = std::initializer_list<std::string_view>;

/// Most words of a list differ from a text at once, which spares the call that compares the rest.
constexpr bool may_start_with(std::string_view text, std::string_view word) {
    return word.empty() || (!text.empty() && text.front() == word.front());
}

inline bool is_any_of(std::string_view text, word_list words) {
    return std::any_of(words.begin(), words.end(),
                       [&](auto word) { return may_start_with(text, word) && text == word; });
}

inline bool contains_any_of(std::string_view text, word_list parts) {
    return std::any_of(parts.begin(), parts.end(), [&](auto part) { return contains(text, part); });
}

inline bool starts_with_any_of(std::string_view text, word_list prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) {
        return may_start_with(text, prefix) && text.starts_with(prefix);
    });
}

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// What follows the last separator of a path from any system.
constexpr std::string_view base_name(std::string_view path) {
    return path.substr(path.find_last_of("/\\") + 1);
}

constexpr std::string_view leading_digits(std::string_view text) {
    return text.substr(0, text.find_first_not_of("0123456789"));
}

/// The integer that is the whole of `text`, if it is one and it fits.
template <class Integer = std::int64_t>
std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    Integer value{};
    auto const* const end = text.data() + text.size();
    auto const [stop, status] = std::from_chars(text.data(), end, value, base);
    return status == std::errc{} && stop == end ? std::optional{value} : std::nullopt;
}

/// The lowest `digits` hexadecimal digits of `number`, in lower case and with leading zeros.
inline std::string to_hex(std::uint64_t number, std::size_t digits) {
    constexpr std::string_view alphabet = "0123456789abcdef";
    std::string text(digits, '0');
    for (auto digit = text.rbegin(); digit != text.rend(); ++digit) {
        *digit = alphabet[number % alphabet.size()];
        number /= alphabet.size();
    }
    return text;
}

/// The digits that end `text`, as in `stream 7`.
inline std::optional<std::int64_t> trailing_integer(std::string_view text) {
    return parse_integer(text.substr(text.find_last_not_of("0123456789") + 1));
}

} // namespace runlens::detail
