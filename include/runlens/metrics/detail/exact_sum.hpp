#pragma once

#include <runlens/core/version.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace runlens::detail {

/// Adds finite doubles with no rounding at all, in a fixed-point number wide enough for any of
/// them. So a mean does not depend on the order of its points, and takes constant memory.
class exact_sum {
public:
    void add(double value) {
        auto const bits = std::bit_cast<std::uint64_t>(value);
        auto const exponent = (bits >> 52U) & 0x7FFU;
        auto const mantissa = (bits & ((1ULL << 52U) - 1)) | (exponent > 0 ? 1ULL << 52U : 0);
        auto const position = exponent > 0 ? exponent - 1 : 0; // Of its lowest bit, from 2^-1074.
        auto const shift = position % 32;
        auto const above = mantissa >> (32 - shift);
        std::int64_t const sign = value < 0 ? -1 : 1;
        auto* const digit = &digits_[position / 32];
        digit[0] += sign * static_cast<std::int64_t>((mantissa << shift) & digit_mask);
        digit[1] += sign * static_cast<std::int64_t>(above & digit_mask);
        digit[2] += sign * static_cast<std::int64_t>(above >> 32U);
        if (++additions_ % (1U << 30U) == 0) {
            carry();
        }
    }

    /// Within one unit in the last place.
    [[nodiscard]] double divided_by(std::int64_t count) const {
        auto sum = *this;
        sum.carry();
        long double total = 0;
        for (auto digit = sum.digits_.rbegin(); digit != sum.digits_.rend(); ++digit) {
            total = total * 0x1p32L + static_cast<long double>(*digit);
        }
        return static_cast<double>(std::ldexp(total, -1074) / static_cast<long double>(count));
    }

private:
    static constexpr std::uint64_t digit_mask = 0xFFFFFFFF;

    void carry() {
        for (std::size_t i = 0; i + 1 < digits_.size(); ++i) {
            digits_[i + 1] += digits_[i] >> 32U;
            digits_[i] &= static_cast<std::int64_t>(digit_mask);
        }
    }

    std::array<std::int64_t, 68> digits_{}; // Base 2^32, lowest first, with room to delay carries.
    std::uint64_t additions_ = 0;
};

} // namespace runlens::detail
