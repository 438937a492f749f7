#pragma once

// Finds the names of an enum by trying each value in a range.

#include <runlens/core/detail/compiler_names.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>

namespace runlens::detail {

inline constexpr int least_enumerator = -16;
inline constexpr int greatest_enumerator = 143;

/// Each value is tried in turn for a name. Past the small ones, only sizes that people choose are.
inline constexpr auto tried_values = [] {
    constexpr std::array round{200, 250, 300, 400, 500, 1000, 2000, 5000, 10'000, 100'000};
    constexpr std::size_t doublings = 12;
    constexpr std::size_t small = greatest_enumerator - least_enumerator + 1;
    std::array<int, small + round.size() + 2 * doublings> values{};
    auto* next = values.data();
    for (int value = least_enumerator; value <= greatest_enumerator; ++value) {
        *next++ = value;
    }
    for (std::size_t i = 0; i < doublings; ++i) {
        *next++ = 256 << i;
        *next++ = 192 << i;
    }
    for (auto const value : round) {
        *next++ = value;
    }
    std::sort(values.begin(), values.end());
    return values;
}();

template <class Integer>
constexpr bool can_hold(int value) {
    using limits = std::numeric_limits<Integer>;
    return value < 0 ? limits::is_signed
                     : static_cast<std::uintmax_t>(value) <= std::uintmax_t{limits::max()};
}

template <class Enum, std::size_t... Index>
constexpr auto collect_enumerators(std::index_sequence<Index...> /*unused*/) {
    using integer = std::underlying_type_t<Enum>;
    // A value that the enum cannot hold wraps round to another, whose name is not wanted twice.
    constexpr std::array<std::string_view, sizeof...(Index)> names{
        (can_hold<integer>(tried_values[Index])
             ? enumerator_name<static_cast<Enum>(static_cast<integer>(tried_values[Index]))>()
             : std::string_view{})...};
    constexpr auto count = (std::size_t{0} + ... + (names[Index].empty() ? 0U : 1U));

    std::array<std::pair<Enum, std::string_view>, count> named{};
    std::size_t next = 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!names[i].empty()) {
            named[next++] = {static_cast<Enum>(tried_values[i]), names[i]};
        }
    }
    return named;
}

} // namespace runlens::detail
