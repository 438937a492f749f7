#pragma once

/// @file
/// Names and fields of plain structs and scoped enums, with no macro or registration.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/compiler_names.hpp>
#include <runlens/core/detail/enumerators.hpp>
#include <runlens/core/detail/struct_fields.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace runlens {

/// A struct with public fields and no constructors. It must also have no base class, no C array
/// and at most 100 fields.
template <class T>
concept reflectable = std::is_class_v<T> && std::is_aggregate_v<T>;

/// Admits an `enum class`, and no enum that converts to `int` by itself.
template <class T>
concept scoped_enum = std::is_enum_v<T> && !std::is_convertible_v<T, int>;

namespace detail {

template <class T, std::size_t... Index>
constexpr auto collect_field_names(std::index_sequence<Index...> /*unused*/) {
    return std::array<std::string_view, sizeof...(Index)>{field_name<T, Index>()...};
}

} // namespace detail

/// The names of T's fields, in declaration order.
/// @hideinitializer
template <reflectable T>
inline constexpr auto field_names =
    detail::collect_field_names<T>(std::make_index_sequence<detail::field_count<T>>{});

/// Calls `visit(name, field)` for each field, in declaration order.
template <class T, class Visit>
constexpr void for_each_field(T& object, Visit visit) {
    std::apply(
        [&](auto&... field) {
            [[maybe_unused]] std::size_t index = 0;
            (visit(field_names<std::remove_const_t<T>>[index++], field), ...);
        },
        detail::tie_fields(object));
}

/// The (value, name) pairs of an enum, by value. Values from -16 to 143 are found, and above
/// those 2^n and 3 * 2^n up to 524,288, and round ones such as 500 and 1000.
/// @hideinitializer
template <scoped_enum Enum>
inline constexpr auto enumerators =
    detail::collect_enumerators<Enum>(std::make_index_sequence<detail::tried_values.size()>{});

/// Gives the name without its scope, or nothing for a value that `enumerators` lacks.
template <scoped_enum Enum>
constexpr std::optional<std::string_view> enum_name(Enum value) {
    for (auto const& [candidate, name] : enumerators<Enum>) {
        if (candidate == value) {
            return name;
        }
    }
    return std::nullopt;
}

/// The enumerator of that name. If none has it exactly, letter case is ignored.
template <scoped_enum Enum>
std::optional<Enum> enum_from_name(std::string_view wanted) {
    std::optional<Enum> in_other_case;
    for (auto const& [value, name] : enumerators<Enum>) {
        if (name == wanted) {
            return value;
        }
        if (detail::to_lower(name) == detail::to_lower(wanted)) {
            in_other_case = value;
        }
    }
    return in_other_case;
}

} // namespace runlens
