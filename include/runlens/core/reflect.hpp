#pragma once

// Names and fields of plain structs and scoped enums, with no macro or registration.

#include <runlens/core/detail/compiler_names.hpp>

#include <boost/pfr/core.hpp>
#include <boost/pfr/tuple_size.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace runlens {

/// A struct with public fields and no constructors. Boost.PFR also needs it to have no base class
/// with data, no C array and at most 100 fields.
template <class T>
concept reflectable = std::is_class_v<T> && std::is_aggregate_v<T>;

template <class T>
concept scoped_enum = std::is_enum_v<T> && !std::is_convertible_v<T, int>;

namespace detail {

template <class T, std::size_t... Index>
constexpr auto collect_field_names(std::index_sequence<Index...> /*unused*/) {
    return std::array<std::string_view, sizeof...(Index)>{field_name<T, Index>()...};
}

inline constexpr int least_enumerator = -16;
inline constexpr int greatest_enumerator = 127;

template <class Enum, int... Offset>
constexpr auto collect_enumerators(std::integer_sequence<int, Offset...> /*unused*/) {
    constexpr int least = std::is_signed_v<std::underlying_type_t<Enum>> ? least_enumerator : 0;
    constexpr std::array<std::string_view, sizeof...(Offset)> names{
        enumerator_name<static_cast<Enum>(least + Offset)>()...};
    constexpr auto count = (std::size_t{0} + ... + (names[Offset].empty() ? 0U : 1U));

    std::array<std::pair<Enum, std::string_view>, count> named{};
    std::size_t next = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty()) {
            named[next++] = {static_cast<Enum>(least + static_cast<int>(i)), names[i]};
        }
    }
    return named;
}

} // namespace detail

/// The names of T's fields, in declaration order.
template <reflectable T>
inline constexpr auto field_names =
    detail::collect_field_names<T>(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});

/// Calls `visit(name, field)` for each field, in declaration order.
template <class T, class Visit>
constexpr void for_each_field(T& object, Visit visit) {
    std::apply(
        [&](auto&... field) {
            [[maybe_unused]] std::size_t index = 0;
            (visit(field_names<std::remove_const_t<T>>[index++], field), ...);
        },
        boost::pfr::structure_tie(object));
}

/// The (value, name) pairs of an enum, by value. Values from -16 to 127 are found.
template <scoped_enum Enum>
inline constexpr auto enumerators = detail::collect_enumerators<Enum>(
    std::make_integer_sequence<int, detail::greatest_enumerator - detail::least_enumerator + 1>{});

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
