#pragma once

#include <runlens/core/version.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

/// The fewest digits that read back as `value`, laid out as Python's `repr` does: `0.0001`,
/// `100.0`, `1e-05`, `1e+16`, `nan`, `-inf`. A whole number keeps its `.0`, and so its type.
inline std::string shortest_text(double value) {
    if (std::isnan(value)) {
        return "nan";
    }
    double const size = std::abs(value);
    constexpr double least_without_exponent = 1e-4;
    constexpr double first_with_exponent = 1e16;
    bool const plain = size == 0 || (size >= least_without_exponent && size < first_with_exponent);
    std::array<char, 32> buffer{};
    auto const written =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                      plain ? std::chars_format::fixed : std::chars_format::scientific);
    std::string const text{buffer.data(), written.ptr};
    return plain && text.find('.') == std::string::npos ? text + ".0" : text;
}

/// As `shortest_text`, but always with a point, without which PyYAML reads `1e-05` as a string.
inline std::string pointed_text(double value) {
    auto text = shortest_text(value);
    if (auto const exponent = text.find('e');
        exponent != std::string::npos && text.find('.') == std::string::npos) {
        text.insert(exponent, ".0");
    }
    return text;
}

/// The double nearest to a decimal number, in any locale. Beyond the range of doubles, that is an
/// infinity or zero.
inline double parse_double(std::string_view text) {
    double value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ec ==
        std::errc::result_out_of_range) {
        auto const exponent = text.find_first_of("eE");
        bool const is_tiny = exponent != std::string_view::npos
                                 ? text.substr(exponent + 1).starts_with('-')
                                 : text.find('.') < text.find_first_of("123456789");
        double const size = is_tiny ? 0 : HUGE_VAL;
        value = text.starts_with('-') ? -size : size;
    }
    return value;
}

/// The double that prints as the float does: 0.1f gives 0.1, not 0.10000000149011612.
inline double widen_as_decimal(float value) {
    std::array<char, 32> buffer{};
    auto const written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value);
    double widened = 0;
    std::from_chars(buffer.data(), written.ptr, widened);
    // Rounding twice can land on a neighbouring float.
    return static_cast<float>(widened) == value ? widened : static_cast<double>(value);
}

} // namespace runlens::detail
