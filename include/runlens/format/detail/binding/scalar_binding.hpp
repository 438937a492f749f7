#pragma once

// Scalars into C++ types, without narrowing.

#include <runlens/core/detail/enumerators.hpp>
#include <runlens/core/detail/suggest.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/duration_text.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/detail/yaml/yaml_scalar.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runlens::detail {

/// From 2^53 on, doubles skip integers, so one may be the rounding of another number. It is still
/// taken at its word if it prints as briefly as 1e18 does.
bool may_stand_for_integer(double number);

/// `integer` must hold an int64 or a uint64.
std::uint64_t integer_magnitude(boost::json::value const& integer);

template <class Integer>
std::optional<Integer> exact_integer(boost::json::value const& value) {
    using widest = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
    if (value.is_double() && !may_stand_for_integer(value.get_double())) {
        return std::nullopt;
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
    // Zero bits at either end cost nothing; those between must fit the mantissa.
    auto const size = integer_magnitude(value);
    int const significant_bits = std::numeric_limits<std::uint64_t>::digits -
                                 std::countl_zero(size) - std::countr_zero(size);
    if (significant_bits > std::numeric_limits<Real>::digits) {
        return std::nullopt;
    }
    return value.to_number<Real>();
}

/// An enumerator whose name cannot be found is written as its number, and must be read back. So a
/// number is refused only where it is sure that a name should stand, or that there is no
/// enumerator.
template <scoped_enum Enum>
std::optional<Enum> enum_from_number(boost::json::value const& value) {
    constexpr std::int64_t greatest_ever_named = 127; // The first release wrote others as numbers.
    auto const number = exact_integer<std::underlying_type_t<Enum>>(value);
    if (!number) {
        return std::nullopt;
    }
    auto const wide = static_cast<std::int64_t>(*number);
    bool const was_tried = std::binary_search(tried_values.begin(), tried_values.end(), wide);
    bool const is_named = enum_name(Enum{*number}).has_value();
    return !was_tried || (is_named && wide > greatest_ever_named) ? std::optional{Enum{*number}}
                                                                  : std::nullopt;
}

template <class T>
std::optional<T> scalar_from(boost::json::value const& value) {
    constexpr auto kind = form_of<T>();
    auto const* const text = value.if_string();
    if constexpr (kind == form::null) {
        return value.is_null() ? std::optional{T{}} : std::nullopt;
    } else if constexpr (kind == form::boolean) {
        if (value.is_bool()) {
            return value.get_bool();
        }
        return text != nullptr ? old_yaml_boolean(text->subview()) : std::nullopt;
    } else if constexpr (kind == form::character) {
        return text != nullptr && text->size() == 1 ? std::optional{text->front()} : std::nullopt;
    } else if constexpr (kind == form::integer) {
        return exact_integer<T>(value);
    } else if constexpr (kind == form::real) {
        return fitting_real<T>(value);
    } else if constexpr (kind == form::enumeration) {
        return text != nullptr ? enum_from_name<T>(*text) : enum_from_number<T>(value);
    } else if constexpr (kind == form::duration) {
        if (text != nullptr) {
            return duration_from_text<T>(text->subview());
        }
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
        auto const unit = unit_of<T>().empty() ? "its unit" : std::string{unit_of<T>()};
        return "a duration such as 5s or 1h30m, or a number of " + unit +
               (std::is_integral_v<typename T::rep> ? ", with no fraction of that" : "");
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

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/binding/scalar_binding.ipp>
#endif
