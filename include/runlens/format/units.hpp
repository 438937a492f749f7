#pragma once

/// @file
/// Figures as people read them.

#include <runlens/core/detail/build_mode.hpp>

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace runlens {

/// `850 ns`, `12.3 us`, `465 ms`, `1.22 s`.
std::string format_duration(double time_ns);

/// For a time in whole nanoseconds.
template <std::integral Integer>
std::string format_duration(Integer time_ns) {
    return format_duration(static_cast<double>(time_ns));
}

/// `512 B`, `19.3 MB`, in powers of 1000.
std::string format_bytes(double bytes);

/// For a size in whole bytes.
template <std::integral Integer>
std::string format_bytes(Integer bytes) {
    return format_bytes(static_cast<double>(bytes));
}

/// The bytes of `80GB`, `1.5 GiB` or `512 B`, in any letter case. Nothing without a unit.
std::optional<double> parse_bytes(std::string_view text);

/// `0.473` gives `47.3%`, and an unknown share `-`. A share too small to show is not called zero.
std::string format_percent(std::optional<double> share);

/// `9,450`, in any locale.
std::string format_count(std::int64_t count);

namespace detail {

/// `1 rank`, `1,024 ranks`.
std::string counted(std::int64_t count, std::string_view noun);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/units.ipp>
#endif
