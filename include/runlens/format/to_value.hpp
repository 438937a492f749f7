#pragma once

/// @file
/// Turns a struct into a Boost.JSON tree, from which every format is written.

#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/detail/value_forms.hpp>
#include <runlens/format/representation.hpp>

#include <boost/json/value.hpp>

namespace runlens {

/// Any supported value as a Boost.JSON tree; docs/reflection.md lists the types and their forms.
template <class T>
boost::json::value to_value(T const& object) {
    using detail::form;
    constexpr auto kind = detail::form_of<T>();
    static_assert(kind != form::unsupported,
                  "runlens cannot write this type: make it a plain struct (public fields, no "
                  "constructors) or an enum class, or specialise runlens::representation<T>");

    if constexpr (kind == form::unsupported) {
        return nullptr; // Keeps the assertion above the only error.
    } else if constexpr (kind == form::custom) {
        return runlens::to_value(representation<T>::to(object));
    } else if constexpr (kind == form::optional) {
        return object ? runlens::to_value(*object) : boost::json::value();
    } else if constexpr (kind == form::variant) {
        return detail::variant_value(object);
    } else if constexpr (kind == form::map) {
        return detail::map_value(object);
    } else if constexpr (kind == form::sequence) {
        return detail::sequence_value(object);
    } else if constexpr (kind == form::tuple) {
        return detail::tuple_value(object);
    } else if constexpr (kind == form::structure) {
        return detail::structure_value(object);
    } else {
        return detail::scalar_value(object);
    }
}

} // namespace runlens
