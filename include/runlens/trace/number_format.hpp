#pragma once

/// @file
/// The format in which a kernel computes.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens {

/// The number format, which chooses the peak that applies to a kernel.
enum class number_format : std::uint8_t {
    fp64, ///< IEEE double precision.
    fp32, ///< IEEE single precision.
    tf32, ///< Stored as `fp32`, and multiplied with a 10-bit mantissa.
    fp16, ///< IEEE half precision.
    bf16, ///< 16 bits, with the exponent of `fp32`.
    fp8,  ///< E4M3 and E5M2.
    int8, ///< A signed integer of 8 bits.
    fp4   ///< Two are packed in an element. No peak is known for it.
};

namespace detail {

/// `type` is one of an operator's input types, such as `c10::Half`.
std::optional<number_format> format_of_type(std::string_view type);

/// The narrowest format that the name mentions, since a product accumulates in a wider one.
std::optional<number_format> format_in_kernel_name(std::string_view any_case);

constexpr std::int64_t bytes_of_format(number_format format) {
    switch (format) {
    case number_format::fp64:
        return 8;
    case number_format::fp32:
    case number_format::tf32:
        return 4;
    case number_format::fp16:
    case number_format::bf16:
        return 2;
    default:
        return 1;
    }
}

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/number_format.ipp>
#endif
