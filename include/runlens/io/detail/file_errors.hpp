#pragma once

// How a file is named in messages, and the error for a failed system call.

#include <runlens/core/error.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

namespace runlens::detail {

/// What messages call the file at `path`.
inline std::string input_name(std::filesystem::path const& path) {
    return path == "-" ? "standard input" : path.string();
}

[[noreturn]] inline void throw_errno(char const* action, std::string const& file) {
    auto const reason = std::generic_category().message(errno);
    throw error{error_code::io, std::string{action} + ": " + reason, {.file = file}};
}

} // namespace runlens::detail
