#pragma once

#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace runlens {

RUNLENS_INLINE std::filesystem::path normalize_path(std::filesystem::path const& path) {
    std::filesystem::path whole = path;
    if (std::string const text = path.string(); text == "~" || text.starts_with("~/")) {
        char const* const home = std::getenv("HOME");
        if (home == nullptr || *home == '\0') {
            throw error{error_code::io, "cannot expand ~ because HOME is not set", {.file = text}};
        }
        whole = home + text.substr(1);
    }
    if (whole.empty()) {
        throw error{error_code::invalid_argument, "a path is empty"};
    }
    std::error_code failure;
    whole = std::filesystem::absolute(whole, failure);
    if (failure) {
        throw error{error_code::io, failure.message(), {.file = path.string()}};
    }
    std::filesystem::path normal;
    for (auto const& part : whole) {
        if (!part.empty() && part != ".") {
            normal /= part;
        }
    }
    return normal;
}

namespace detail {

RUNLENS_INLINE std::filesystem::path expand_home(std::filesystem::path const& path) {
    return path.empty() || *path.begin() == "~" ? normalize_path(path) : path;
}

} // namespace detail
} // namespace runlens
