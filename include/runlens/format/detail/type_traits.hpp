#pragma once

// Which form a C++ type takes in a document.

#include <runlens/core/reflect.hpp>
#include <runlens/format/representation.hpp>

#include <boost/json/value.hpp>

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace runlens::detail {

template <class T, template <class...> class Template>
inline constexpr bool is_instance_of = false;

template <template <class...> class Template, class... Arguments>
inline constexpr bool is_instance_of<Template<Arguments...>, Template> = true;

template <class T, class... Candidates>
inline constexpr bool is_one_of = (std::is_same_v<T, Candidates> || ...);

template <class T>
concept has_representation = requires(T const& object) {
    representation<T>::to(object);
};

template <class T>
concept iterable = requires(T& range) {
    std::begin(range) != std::end(range);
};

template <class T>
concept keyed = iterable<T> && requires {
    typename T::key_type;
    typename T::mapped_type;
};

enum class form {
    custom,
    json,
    null,
    boolean,
    character,
    integer,
    real,
    enumeration,
    path,
    string,
    duration,
    optional,
    variant,
    map,
    sequence,
    tuple,
    structure,
    unsupported,
};

template <class T>
constexpr form scalar_form_of() {
    if (is_one_of<T, std::nullptr_t, std::nullopt_t, std::monostate>) {
        return form::null;
    }
    if (std::is_same_v<T, bool>) {
        return form::boolean;
    }
    if (std::is_same_v<T, char>) {
        return form::character;
    }
    if (std::is_integral_v<T>) {
        return form::integer;
    }
    if (is_one_of<T, float, double>) {
        return form::real;
    }
    if (scoped_enum<T>) {
        return form::enumeration;
    }
    if (std::is_same_v<T, std::filesystem::path>) {
        return form::path;
    }
    if (std::is_convertible_v<T const&, std::string_view>) {
        return form::string;
    }
    return is_instance_of<T, std::chrono::duration> ? form::duration : form::unsupported;
}

/// Earlier tests win: a string is also a range, and a std::array is also a struct.
template <class T>
constexpr form form_of() {
    if (has_representation<T>) {
        return form::custom;
    }
    if (is_one_of<T, boost::json::value, boost::json::object, boost::json::array>) {
        return form::json;
    }
    if (scalar_form_of<T>() != form::unsupported) {
        return scalar_form_of<T>();
    }
    if (is_instance_of<T, std::optional>) {
        return form::optional;
    }
    if (is_instance_of<T, std::variant>) {
        return form::variant;
    }
    if (iterable<T const>) {
        return keyed<T> ? form::map : form::sequence;
    }
    if (is_instance_of<T, std::pair> || is_instance_of<T, std::tuple>) {
        return form::tuple;
    }
    return reflectable<T> ? form::structure : form::unsupported;
}

template <class Range>
using element_of = std::iter_value_t<decltype(std::begin(std::declval<Range&>()))>;

} // namespace runlens::detail
