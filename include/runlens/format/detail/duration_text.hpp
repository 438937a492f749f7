#pragma once

// Durations as people write them: `5s`, `250 ms`, `1.5h`, `1h30m`.

#include <runlens/core/detail/build_mode.hpp>

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>

namespace runlens::detail {

struct time_unit {
    std::string_view name;
    long double nanoseconds;
};

inline constexpr std::array<time_unit, 9> time_units{{{"ns", 1},
                                                      {"us", 1e3L},
                                                      {"\u00b5s", 1e3L},
                                                      {"ms", 1e6L},
                                                      {"s", 1e9L},
                                                      {"min", 60e9L},
                                                      {"m", 60e9L},
                                                      {"h", 3600e9L},
                                                      {"d", 86'400e9L}}};

template <class Duration>
inline constexpr long double nanoseconds_in = 1e9L * Duration::period::num / Duration::period::den;

std::optional<long double> nanoseconds_in_text(std::string_view text);

/// Nothing if the text is no duration, or is no whole number of an integer duration's unit.
template <class Duration>
std::optional<Duration> duration_from_text(std::string_view text) {
    using count_type = typename Duration::rep;
    constexpr long double decimal_rounding = 1e-15L; // Of a fraction such as 0.1, in a double.
    auto const time = nanoseconds_in_text(text);
    if (!time) {
        return std::nullopt;
    }
    auto count = *time / nanoseconds_in<Duration>;
    if constexpr (std::is_integral_v<count_type>) {
        if (std::abs(count - std::round(count)) > decimal_rounding * std::abs(count)) {
            return std::nullopt;
        }
        count = std::round(count);
    }
    if (count < std::numeric_limits<count_type>::lowest() ||
        count > std::numeric_limits<count_type>::max()) {
        return std::nullopt;
    }
    return Duration{static_cast<count_type>(count)};
}

/// Empty for a unit that has no name here.
template <class Duration>
constexpr std::string_view unit_of() {
    for (auto const& unit : time_units) {
        if (unit.nanoseconds == nanoseconds_in<Duration>) {
            return unit.name;
        }
    }
    return {};
}

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/duration_text.ipp>
#endif
