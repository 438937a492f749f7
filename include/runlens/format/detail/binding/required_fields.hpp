#pragma once

// A struct names the fields that must be given in a static member:
//
//     static constexpr std::array required_fields{"dataset", "steps"};

#include <runlens/format/detail/binding/variant_tags.hpp>

#include <algorithm>
#include <iterator>
#include <string_view>

namespace runlens::detail {

template <class Struct>
concept has_required_fields = requires {
    Struct::required_fields;
};

template <class Struct>
constexpr bool is_required(std::string_view field) {
    if constexpr (has_required_fields<Struct>) {
        auto const& names = Struct::required_fields;
        static_assert(std::all_of(std::begin(names), std::end(names), has_field<Struct>),
                      "required_fields has a name that is no field of this struct");
        return std::find(std::begin(names), std::end(names), field) != std::end(names);
    } else {
        return false;
    }
}

} // namespace runlens::detail
