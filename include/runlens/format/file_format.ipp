#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/file_format.hpp>

#include <filesystem>

namespace runlens {

RUNLENS_INLINE file_format format_of(std::filesystem::path const& path) {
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
