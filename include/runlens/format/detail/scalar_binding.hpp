#pragma once

// Scalars into C++ types, without narrowing.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/number_text.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/detail/yaml_scalar.hpp>

#include <boost/json/value.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace runlens::detail {

template <class Integer>
std::optional<Integer> exact_integer(boost::json::value const& value) {
    using widest = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
    if (value.is_double()) {
        // Beyond 2^53 a double is a rounded number, unless it was written as briefly as 1e18.
        constexpr std::size_t brief = std::string_view{"-1.2345678901e+18"}.size();
        double const size = std::abs(value.get_double());
        if (!(size < 0x1p64) ||
            (size >= 0x1p53 && (size < 1e16 || shortest_text(size).size() > brief))) {
            return std::nullopt;
        }
    }
    boost::system::error_code failure;
    auto const number = value.to_number<widest>(failure);
    bool const fits = number >= std::numeric_limits<Integer>::min() &&
                      number <= std::numeric_limits<Integer>::max();
    return !failure && fits ? std::optional{static_cast<Integer>(number)} : std::nullopt;
}

/// A decimal fraction may round, as it must. An integer may not, nor may a size go out of range.
template <class Real>
std::optional<Real> fitting_real(boost::json::value const& value) {
    if (value.is_double()) {
        double const wide = value.get_double();
        auto const narrow = static_cast<Real>(wide);
        bool const fits = std::isinf(narrow) == std::isinf(wide) && (narrow == 0) == (wide == 0);
        return fits ? std::optional{narrow} : std::nullopt;
    }
    if (!value.is_number()) {
        return std::nullopt;
    }
    auto size =
        value.is_uint64() ? value.get_uint64() : static_cast<std::uint64_t>(value.get_int64());
    size = value.is_int64() && value.get_int64() < 0 ? 0 - size : size;
    auto const odd_part = size == 0 ? 0 : size / (size & (0 - size));
    return odd_part >> std::numeric_limits<Real>::digits == 0
               ? std::optional{value.to_number<Real>()}
               : std::nullopt;
}

template <class T>
std::optional<T> scalar_from(boost::json::value const& value) {
    constexpr auto kind = form_of<T>();
    auto const* const text = value.if_string();
    if constexpr (kind == form::null) {
        return value.is_null() ? std::optional{T{}} : std::nullopt;
    } else if constexpr (kind == form::boolean) {
        return value.is_bool() ? value.get_bool()
                               : old_yaml_boolean(text != nullptr ? text->subview() : "");
    } else if constexpr (kind == form::character) {
        return text != nullptr && text->size() == 1 ? std::optional{text->front()} : std::nullopt;
    } else if constexpr (kind == form::integer) {
        return exact_integer<T>(value);
    } else if constexpr (kind == form::real) {
        return fitting_real<T>(value);
    } else if constexpr (kind == form::enumeration) {
        return text != nullptr ? enum_from_name<T>(*text) : std::nullopt;
    } else if constexpr (kind == form::duration) {
        auto const count = scalar_from<typename T::rep>(value);
        return count ? std::optional{T{*count}} : std::nullopt;
    } else {
        static_assert(!std::is_pointer_v<T> && !std::is_same_v<T, std::string_view>,
                      "runlens cannot read into text that it does not own: use std::string");
        return text != nullptr ? std::optional{T{std::string{*text}}} : std::nullopt;
    }
}

template <scoped_enum Enum>
std::vector<std::string_view> enumerator_names() {
    std::vector<std::string_view> names;
    for (auto const& entry : enumerators<Enum>) {
        names.push_back(entry.second);
    }
    return names;
}

/// What a type takes, in words that follow "expected".
template <class T>
std::string expectation() {
    constexpr auto kind = form_of<T>();
    if constexpr (kind == form::integer) {
        return "an integer from " + std::to_string(std::numeric_limits<T>::min()) + " to " +
               std::to_string(std::numeric_limits<T>::max());
    } else if constexpr (kind == form::enumeration) {
        return "one of " + joined(enumerator_names<T>());
    } else if constexpr (kind == form::duration) {
        return expectation<typename T::rep>();
    } else {
        switch (kind) {
        case form::null:
            return "null";
        case form::boolean:
            return "true or false";
        case form::character:
            return "one character";
        case form::real:
            return std::is_same_v<T, float> ? "a number that a float holds"
                                            : "a number that a double holds";
        case form::path:
        case form::string:
            return "a string";
        case form::map:
        case form::structure:
            return "a mapping";
        case form::sequence:
        case form::tuple:
            return "a list";
        default:
            return "a value of another type";
        }
    }
}

} // namespace runlens::detail
