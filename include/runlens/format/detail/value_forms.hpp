#pragma once

// The tree for each form of C++ type. `to_value` chooses among these, and they call it back.

#include <runlens/core/detail/number_text.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/binding/absent_fields.hpp>
#include <runlens/format/detail/binding/field_checks.hpp>
#include <runlens/format/detail/binding/variant_tags.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/format/representation.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

namespace runlens {

template <class T>
boost::json::value to_value(T const& object);

namespace detail {

inline boost::json::value string_value(std::string_view text) {
    return boost::json::string(text.data(), text.size());
}

/// Boost.JSON's own parser uses uint64 only for what int64 cannot hold, and so does this.
template <class Integer>
boost::json::value integer_value(Integer number) {
    if constexpr (std::is_unsigned_v<Integer> && sizeof(Integer) == sizeof(std::int64_t)) {
        if (number > static_cast<std::uint64_t>(INT64_MAX)) {
            return static_cast<std::uint64_t>(number);
        }
    }
    return static_cast<std::int64_t>(number);
}

template <class Range>
boost::json::value sequence_value(Range const& range) {
    boost::json::array items;
    for (auto&& item : range) {
        items.push_back(runlens::to_value<element_of<Range const>>(item));
    }
    return items;
}

/// An object if the keys are strings or integers and none repeats; else an array of pairs.
template <class Map>
boost::json::value map_value(Map const& map) {
    boost::json::object members;
    for (auto const& [key, item] : map) {
        auto name = runlens::to_value(key);
        if (name.is_int64() || name.is_uint64()) {
            name = string_value(name.is_int64() ? std::to_string(name.get_int64())
                                                : std::to_string(name.get_uint64()));
        }
        if (!name.is_string() ||
            !members.emplace(name.get_string(), runlens::to_value(item)).second) {
            return sequence_value(map);
        }
    }
    return members;
}

template <class Tuple>
boost::json::value tuple_value(Tuple const& tuple) {
    boost::json::array items;
    std::apply([&](auto const&... item) { (items.push_back(runlens::to_value(item)), ...); },
               tuple);
    return items;
}

template <class Struct>
boost::json::value structure_value(Struct const& object) {
    boost::json::object members;
    if constexpr (can_write_fields<Struct>) {
        for_each_field(object, [&](std::string_view name, auto const& field) {
            members.emplace(name, runlens::to_value(field));
        });
    }
    boost::json::value value = std::move(members);
    if constexpr (omits_absent_fields<Struct>) {
        drop_absent_fields_of_new<Struct>(value);
    }
    return value;
}

template <class... Choices>
boost::json::value variant_value(std::variant<Choices...> const& variant) {
    auto const value_of = [&]<class Held>(Held const& held) -> boost::json::value {
        if constexpr (needs_tag<Held, Choices...>()) {
            auto const fields = runlens::to_value(held);
            boost::json::object tagged;
            tagged[tag_key<Choices...>()] = string_value(tag_names<Choices...>()[variant.index()]);
            tagged.insert(fields.get_object().begin(), fields.get_object().end());
            return tagged;
        } else {
            return runlens::to_value(held);
        }
    };
    return std::visit(value_of, variant);
}

template <class T>
boost::json::value scalar_value(T const& object) {
    constexpr auto kind = form_of<T>();
    if constexpr (kind == form::null) {
        return nullptr;
    } else if constexpr (kind == form::character) {
        return string_value({&object, 1});
    } else if constexpr (kind == form::integer) {
        return integer_value(object);
    } else if constexpr (std::is_same_v<T, float>) {
        return widen_as_decimal(object);
    } else if constexpr (kind == form::enumeration) {
        auto const name = enum_name(object);
        return name ? string_value(*name)
                    : integer_value(static_cast<std::underlying_type_t<T>>(object));
    } else if constexpr (kind == form::path) {
        return string_value(object.string());
    } else if constexpr (kind == form::string && std::is_pointer_v<T>) {
        return object == nullptr ? boost::json::value() : string_value(object);
    } else if constexpr (kind == form::string) {
        return string_value(object);
    } else if constexpr (kind == form::duration) {
        return runlens::to_value(object.count());
    } else {
        return object;
    }
}

} // namespace detail
} // namespace runlens
