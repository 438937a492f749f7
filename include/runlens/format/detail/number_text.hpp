#pragma once

#include <runlens/core/version.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <string>

namespace runlens::detail {

/// The fewest digits that read back as `value`, laid out as Python's `repr` does: `0.0001`,
/// `100.0`, `1e-05`, `1e+16`, `nan`, `-inf`. A whole number keeps its `.0`, and so its type.
inline std::string shortest_text(double value) {
    if (std::isnan(value)) {
        return "nan";
    }
    double const size = std::abs(value);
    bool const plain = size == 0 || (size >= 1e-4 && size < 1e16);
    std::array<char, 32> buffer{};
    auto const written =
        std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                      plain ? std::chars_format::fixed : std::chars_format::scientific);
    std::string const text{buffer.data(), written.ptr};
    return plain && text.find('.') == std::string::npos ? text + ".0" : text;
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
