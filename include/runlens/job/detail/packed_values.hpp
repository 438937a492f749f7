#pragma once

// Values as bytes, between processes of one program. Nothing here is a format to store.

#include <runlens/core/error.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/type_traits.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace runlens::detail {

/// A pair, a tuple or an array.
template <class T>
concept has_fixed_items = requires {
    std::tuple_size<T>::value;
};

/// Appends `value` to `bytes`.
template <class T>
void pack(T const& value, std::string& bytes) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        bytes.append(reinterpret_cast<char const*>(&value), sizeof value);
    } else if constexpr (is_one_of<T, std::string, std::string_view>) {
        pack(value.size(), bytes);
        bytes += value;
    } else if constexpr (std::is_same_v<T, symbol_table>) {
        pack(value.size(), bytes);
        for (symbol id = 0; id < value.size(); ++id) {
            pack(value[id], bytes);
        }
    } else if constexpr (is_instance_of<T, std::optional>) {
        pack(value.has_value(), bytes);
        if (value) {
            pack(*value, bytes);
        }
    } else if constexpr (has_fixed_items<T>) {
        std::apply([&](auto const&... item) { (pack(item, bytes), ...); }, value);
    } else if constexpr (iterable<T>) {
        pack(value.size(), bytes);
        for (auto const& item : value) {
            pack(item, bytes);
        }
    } else {
        std::apply([&](auto const&... field) { (pack(field, bytes), ...); }, tie_fields(value));
    }
}

inline std::string_view take_packed(std::string_view& bytes, std::size_t count) {
    if (count > bytes.size()) {
        throw error{error_code::io, "the processes run different builds of runlens"};
    }
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

template <class T>
T unpacked(std::string_view& bytes);

/// Takes what `pack` wrote from the front of `bytes`.
template <class T>
void unpack(T& value, std::string_view& bytes) {
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        std::memcpy(&value, take_packed(bytes, sizeof value).data(), sizeof value);
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = take_packed(bytes, unpacked<std::size_t>(bytes));
    } else if constexpr (std::is_same_v<T, symbol_table>) {
        for (auto left = unpacked<std::size_t>(bytes); left > 0; --left) {
            value.intern(unpacked<std::string>(bytes));
        }
    } else if constexpr (is_instance_of<T, std::optional>) {
        value = unpacked<bool>(bytes) ? T{unpacked<typename T::value_type>(bytes)} : std::nullopt;
    } else if constexpr (has_fixed_items<T>) {
        std::apply([&](auto&... item) { (unpack(item, bytes), ...); }, value);
    } else if constexpr (keyed<T>) {
        using entry = std::pair<typename T::key_type, typename T::mapped_type>;
        for (auto left = unpacked<std::size_t>(bytes); left > 0; --left) {
            value.insert(unpacked<entry>(bytes));
        }
    } else if constexpr (iterable<T>) {
        value.clear(); // A field may have items by default.
        for (auto left = unpacked<std::size_t>(bytes); left > 0; --left) {
            value.insert(value.end(), unpacked<typename T::value_type>(bytes));
        }
    } else {
        std::apply([&](auto&... field) { (unpack(field, bytes), ...); }, tie_fields(value));
    }
}

template <class T>
T unpacked(std::string_view& bytes) {
    T value{};
    unpack(value, bytes);
    return value;
}

} // namespace runlens::detail
