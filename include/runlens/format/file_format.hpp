#pragma once

/// @file
/// Tells a config's format from its file name.

#include <runlens/core/detail/build_mode.hpp>

#include <filesystem>

namespace runlens {

/// Configs and structs are read and written in these formats.
enum class file_format {
    json, ///< Needs only Boost.
    yaml, ///< Reading it needs libyaml.
    toml  ///< Cannot hold null. Reading it needs toml++.
};

/// By the extension, in any letter case. Throws if it is none of `.json`, `.yaml`, `.yml`, `.toml`.
file_format format_of(std::filesystem::path const& path);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/file_format.ipp>
#endif
