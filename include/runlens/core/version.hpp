#pragma once

/// @file
/// It gives the versions of the library and of its results.

#include <runlens/core/detail/build_mode.hpp>

#include <string_view>

namespace runlens {

/// It has the form `MAJOR.MINOR.PATCH`, and is stored in descriptions and records.
inline constexpr std::string_view library_version = "0.2.0";

/// The value of the `schema` key in results. Stored descriptions and records have their own.
inline constexpr int schema_version = 1;

} // namespace runlens
