#pragma once

/// @file
/// The versions of the library and of its results.

#include <runlens/core/detail/build_mode.hpp>

#include <string_view>

namespace runlens {

/// In the form `MAJOR.MINOR.PATCH`, as stored in descriptions and records.
inline constexpr std::string_view library_version = "0.3.0";

/// The value of the `schema` key in results. Stored descriptions and records have their own.
inline constexpr int schema_version = 1;

} // namespace runlens
