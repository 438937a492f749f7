#pragma once

/// @file
/// It tells a config's format from its file name.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>

#include <filesystem>

namespace runlens {

/// Configs and structs are read and written in these formats.
enum class file_format {
    json, ///< It needs only Boost.
    yaml, ///< Reading it needs libyaml.
    toml  ///< It cannot hold null; reading it needs toml++.
};

/// By the extension, in any letter case. Throws if it is none of `.json`, `.yaml`, `.yml`, `.toml`.
inline file_format format_of(std::filesystem::path const& path) {
    auto const extension = detail::to_lower(path.extension().string());
    if (extension == ".yaml" || extension == ".yml") {
        return file_format::yaml;
    }
    if (extension == ".json") {
        return file_format::json;
    }
    if (extension == ".toml") {
        return file_format::toml;
    }
    throw error{error_code::wrong_format,
                "cannot tell the format: use .yaml, .yml, .json or .toml, or name the format",
                {.file = path.string()}};
}

} // namespace runlens
