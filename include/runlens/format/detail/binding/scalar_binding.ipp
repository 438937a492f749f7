#pragma once

#include <runlens/core/detail/number_text.hpp>
#include <runlens/format/detail/binding/scalar_binding.hpp>

#include <boost/json/value.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace runlens::detail {

RUNLENS_INLINE bool may_stand_for_integer(double number) {
    constexpr double exact_below = 0x1p53;
    constexpr double uint64_bound = 0x1p64;
    constexpr double first_with_exponent = 1e16;
    constexpr std::size_t brief = std::string_view{"-1.2345678901e+18"}.size();
    double const size = std::abs(number);
    if (size < exact_below) {
        return true;
    }
    return size >= first_with_exponent && size < uint64_bound &&
           shortest_text(size).size() <= brief;
}

RUNLENS_INLINE std::uint64_t integer_magnitude(boost::json::value const& integer) {
    if (integer.is_uint64()) {
        return integer.get_uint64();
    }
    auto const bits = static_cast<std::uint64_t>(integer.get_int64());
    return integer.get_int64() < 0 ? 0 - bits : bits;
}

} // namespace runlens::detail
