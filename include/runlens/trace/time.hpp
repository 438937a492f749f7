#pragma once

/// @file
/// Times are whole nanoseconds, parsed without rounding through a double.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/readers/detail/json/word_tricks.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens {

/// A time or a length of time. An integer, since a double cannot hold an epoch in nanoseconds.
using nanoseconds = std::int64_t;

/// Times lie within this bound of zero (146 years), so the difference of two never overflows.
inline constexpr nanoseconds greatest_time = (nanoseconds{1} << 62U) - 1;

namespace detail {

/// The digits `whole.fraction` times 10^`shift`, rounded half up.
inline std::optional<nanoseconds> scale_decimal(std::string_view whole, std::string_view fraction,
                                                std::int64_t shift) {
    auto const digit_at = [&](std::size_t at) {
        if (at < whole.size()) {
            return whole[at] - '0';
        }
        return at - whole.size() < fraction.size() ? fraction[at - whole.size()] - '0' : 0;
    };
    auto const kept = static_cast<std::int64_t>(whole.size()) + shift;
    if (kept < 0) {
        return 0;
    }
    nanoseconds value = 0;
    for (std::size_t at = 0; at < static_cast<std::size_t>(kept); ++at) {
        if (value > greatest_time / 10) {
            return std::nullopt;
        }
        value = value * 10 + digit_at(at);
    }
    value += digit_at(static_cast<std::size_t>(kept)) >= 5 ? 1 : 0;
    return value <= greatest_time ? std::optional{value} : std::nullopt;
}

/// Removes the digits that start `text` and returns them.
inline std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && is_digit(text[count])) {
        ++count;
    }
    auto const digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

inline bool take(std::string_view& text, char wanted) {
    bool const found = text.starts_with(wanted);
    text.remove_prefix(found ? 1 : 0);
    return found;
}

/// Any spelling of a number.
[[gnu::noinline]] inline std::optional<nanoseconds> parse_any_microseconds(std::string_view text) {
    bool const negative = take(text, '-');
    auto const whole = take_digits(text);
    auto const fraction = take(text, '.') ? take_digits(text) : std::string_view{};
    std::int64_t shift = 3;
    if (take(text, 'e') || take(text, 'E')) {
        take(text, '+');
        auto const exponent = parse_integer<std::int16_t>(text);
        if (!exponent) {
            return std::nullopt;
        }
        constexpr std::int64_t beyond_any_double = 400;
        shift += std::min<std::int64_t>(*exponent, beyond_any_double);
        text = {};
    }
    if (!text.empty() || (whole.empty() && fraction.empty())) {
        return std::nullopt;
    }
    auto const size = scale_decimal(whole, fraction, shift);
    return size && negative ? -*size : size;
}

} // namespace detail

/// Decimal microseconds, such as `1707500000000100.137` or `1.5e3`, to the nearest nanosecond
/// (halves away from zero). Nothing if the text is no number or lies beyond `greatest_time`.
inline std::optional<nanoseconds> parse_microseconds(std::string_view text) {
    // Nearly every time has at most 16 digits and 3 decimals, and needs no rounding.
    auto rest = text;
    auto value = detail::take_decimal(rest) * 1000;
    auto const digits = text.size() - rest.size();
    if (rest.size() <= 4 && detail::take(rest, '.')) {
        constexpr std::array<std::uint64_t, 4> scale_by_decimals{1000, 100, 10, 1};
        auto const scale = scale_by_decimals[rest.size()];
        value += detail::take_decimal(rest) * scale;
    }
    if (rest.empty() && digits >= 1 && digits <= 16 && value <= greatest_time) {
        return static_cast<nanoseconds>(value);
    }
    return detail::parse_any_microseconds(text);
}

} // namespace runlens
