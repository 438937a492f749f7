#pragma once

// Stops the build at a field that cannot be written or read, with one message that names it.

#include <runlens/format/detail/type_traits.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace runlens::detail {

/// Looks through optionals and lists, so that the fault is laid at the field that holds them.
template <class T>
constexpr bool has_a_form() {
    constexpr auto kind = form_of<T>();
    if constexpr (kind == form::optional) {
        return has_a_form<std::remove_cv_t<typename T::value_type>>();
    } else if constexpr (kind == form::sequence) {
        using item = element_of<T const>;
        return std::is_same_v<item, T> || form_of<item>() != form::unsupported;
    } else {
        return kind != form::unsupported;
    }
}

// Compilers show the template arguments of these, which name the struct and the field.
template <class Struct, auto Field>
inline constexpr bool is_acceptable = false;

template <class Struct, auto Field>
constexpr void refuse_formless_field() {
    static_assert(is_acceptable<Struct, Field>,
                  "this field's type has no form: make it a plain struct (public fields, no "
                  "constructors) or an enum class, or specialise runlens::representation<T>");
}

template <class Struct, auto Field>
constexpr void refuse_const_field() {
    static_assert(is_acceptable<Struct, Field>,
                  "a const field cannot be read: drop the const, or make the field static");
}

template <class Struct, std::size_t Index>
constexpr bool check_form() {
    constexpr bool holds = has_a_form<std::remove_cv_t<field_type<Struct, Index>>>();
    if constexpr (!holds) {
        static_cast<void>(&refuse_formless_field<Struct, field_at<Struct, Index>()>);
    }
    return holds;
}

template <class Struct, std::size_t Index>
constexpr bool check_not_const() {
    constexpr bool holds = !std::is_const_v<field_type<Struct, Index>>;
    if constexpr (!holds) {
        static_cast<void>(&refuse_const_field<Struct, field_at<Struct, Index>()>);
    }
    return holds;
}

template <class Struct, std::size_t... Index>
constexpr bool check_forms(std::index_sequence<Index...> /*unused*/) {
    return (check_form<Struct, Index>() && ...);
}

template <class Struct, std::size_t... Index>
constexpr bool check_none_const(std::index_sequence<Index...> /*unused*/) {
    return (check_not_const<Struct, Index>() && ...);
}

// These are false only where the build has been stopped, so that callers add no errors of their
// own.
template <class Struct>
inline constexpr bool
    can_write_fields = check_forms<Struct>(std::make_index_sequence<field_count<Struct>>{});

template <class Struct>
inline constexpr bool can_read_fields = can_write_fields<Struct>&&
    check_none_const<Struct>(std::make_index_sequence<field_count<Struct>>{});

} // namespace runlens::detail
