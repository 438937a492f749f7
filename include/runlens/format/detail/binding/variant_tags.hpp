#pragma once

// A variant's alternative that could be taken for another is written with its type's name in a key.

#include <runlens/format/detail/type_traits.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace runlens::detail {

template <class T>
constexpr bool has_field(std::string_view name) {
    if constexpr (form_of<T>() == form::structure) {
        return std::find(field_names<T>.begin(), field_names<T>.end(), name) !=
               field_names<T>.end();
    } else {
        return false;
    }
}

/// `type`, unless an alternative has a field of that name.
template <class... Choices>
constexpr std::string_view tag_key() {
    return (has_field<Choices>("type") || ...) ? "_type" : "type";
}

/// By index; empty for an alternative that is no struct. A name that repeats gains its index.
template <class... Choices>
std::vector<std::string> tag_names() {
    std::vector<std::string> const plain{
        (form_of<Choices>() == form::structure ? type_name<Choices>() : std::string{})...};
    auto names = plain;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!plain[i].empty() && std::count(plain.begin(), plain.end(), plain[i]) > 1) {
            names[i] += '_' + std::to_string(i);
        }
    }
    return names;
}

/// An optional field does not count, since TOML leaves it out when it is empty.
template <class Struct, class Other, std::size_t... Index>
constexpr bool has_no_field_beyond(std::index_sequence<Index...> /*unused*/) {
    return ((form_of<std::remove_cv_t<field_type<Struct, Index>>>() == form::optional ||
             has_field<Other>(field_names<Struct>[Index])) &&
            ...);
}

template <class Struct, class Other>
constexpr bool could_be_read_as() {
    constexpr auto other = form_of<Other>();
    if constexpr (other == form::structure) {
        return has_no_field_beyond<Struct, Other>(std::make_index_sequence<field_count<Struct>>{});
    } else {
        return other == form::map || other == form::json;
    }
}

/// `Held` is one of `Choices`, and so can be read as that one at least.
template <class Held, class... Choices>
constexpr bool needs_tag() {
    if constexpr (form_of<Held>() == form::structure) {
        return (int{could_be_read_as<Held, Choices>()} + ...) > 1;
    } else {
        return false;
    }
}

} // namespace runlens::detail
