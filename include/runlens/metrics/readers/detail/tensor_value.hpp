#pragma once

// TensorFlow's TensorProto, as far as a summary needs it.

#include <runlens/core/detail/protobuf.hpp>
#include <runlens/discover/detail/record_framing.hpp>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens::detail {

/// Field numbers of TensorProto, and of the messages that hold its shape.
namespace tensor_field {
inline constexpr std::uint32_t dtype = 1;
inline constexpr std::uint32_t shape = 2;
inline constexpr std::uint32_t content = 4;
inline constexpr std::uint32_t strings = 8;
inline constexpr std::uint32_t dimension_of_shape = 2;
inline constexpr std::uint32_t size_of_dimension = 1;
} // namespace tensor_field

enum class number_form { ieee, half, bfloat16, signed_integer, unsigned_integer };

struct tensor_type {
    number_form form;
    std::size_t bytes;
    std::uint32_t field; ///< Holds the values when `tensor_content` does not.
};

/// `dtype` is TensorFlow's DataType number. Strings, complex numbers and the like give nothing.
inline std::optional<tensor_type> numeric_tensor_type(std::int64_t dtype) {
    using as = number_form;
    struct row {
        std::int64_t dtype;
        tensor_type type;
    };
    for (auto const& known : {row{1, {as::ieee, 4, 5}},
                              {2, {as::ieee, 8, 6}},
                              {3, {as::signed_integer, 4, 7}},
                              {4, {as::unsigned_integer, 1, 7}},
                              {5, {as::signed_integer, 2, 7}},
                              {6, {as::signed_integer, 1, 7}},
                              {9, {as::signed_integer, 8, 10}},
                              {10, {as::unsigned_integer, 1, 11}},
                              {14, {as::bfloat16, 2, 13}},
                              {17, {as::unsigned_integer, 2, 7}},
                              {19, {as::half, 2, 13}},
                              {22, {as::unsigned_integer, 4, 16}},
                              {23, {as::unsigned_integer, 8, 17}}}) {
        if (known.dtype == dtype) {
            return known.type;
        }
    }
    return std::nullopt;
}

/// An IEEE 754 half has a sign, five bits of exponent and ten of fraction.
inline double from_half(std::uint64_t bits) {
    constexpr int fraction_bits = 10;
    constexpr int exponent_bias = 15;
    constexpr int non_finite_exponent = 0x1F;
    constexpr std::uint64_t implicit_bit = 1U << fraction_bits;
    constexpr std::uint64_t sign_bit = 0x8000;

    auto const exponent = static_cast<int>((bits >> fraction_bits) & non_finite_exponent);
    auto const fraction = bits & (implicit_bit - 1);
    double size = 0;
    if (exponent == non_finite_exponent) {
        size = fraction == 0 ? HUGE_VAL : std::nan("");
    } else if (exponent == 0) {
        size = std::ldexp(static_cast<double>(fraction), 1 - exponent_bias - fraction_bits);
    } else {
        size = std::ldexp(static_cast<double>(implicit_bit + fraction),
                          exponent - exponent_bias - fraction_bits);
    }
    return (bits & sign_bit) != 0 ? -size : size;
}

inline double number_from_bits(std::uint64_t bits, tensor_type type) {
    auto const unused_bits = 64 - 8 * type.bytes;
    switch (type.form) {
    case number_form::ieee:
        return type.bytes == 8 ? std::bit_cast<double>(bits)
                               : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case number_form::half:
        return from_half(bits);
    case number_form::bfloat16:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
    case number_form::signed_integer:
        return static_cast<double>(static_cast<std::int64_t>(bits << unused_bits) >> unused_bits);
    default:
        return static_cast<double>(bits);
    }
}

/// The first value of the type's own field, packed or not. With none, the value is 0.
inline std::uint64_t first_listed_bits(std::string_view tensor, tensor_type type) {
    auto message = message_in(tensor);
    if (!message.next(type.field)) {
        return 0;
    }
    switch (message.wire_type()) {
    case protozero::pbf_wire_type::varint:
        return message.get_uint64();
    case protozero::pbf_wire_type::fixed32:
        return message.get_fixed32();
    case protozero::pbf_wire_type::fixed64:
        return message.get_fixed64();
    default:
        auto const packed = take_bytes(message);
        char const* first = packed.data();
        return type.form == number_form::ieee || packed.empty()
                   ? little_endian(packed.substr(0, type.bytes))
                   : protozero::decode_varint(&first, first + packed.size());
    }
}

/// The value of a numeric tensor that has exactly one element, of any rank.
inline std::optional<double> scalar_of_tensor(std::string_view tensor) {
    auto const type = numeric_tensor_type(integer_in(tensor, tensor_field::dtype));
    bool has_one_element = true;
    auto const shape = bytes_in(tensor, tensor_field::shape);
    for_each_bytes(shape, tensor_field::dimension_of_shape, [&](auto dimension) {
        has_one_element =
            has_one_element && integer_in(dimension, tensor_field::size_of_dimension) == 1;
    });
    auto const content = bytes_in(tensor, tensor_field::content);
    if (!type || !has_one_element || (!content.empty() && content.size() != type->bytes)) {
        return std::nullopt;
    }
    return number_from_bits(
        content.empty() ? first_listed_bits(tensor, *type) : little_endian(content), *type);
}

} // namespace runlens::detail
