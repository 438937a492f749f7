#pragma once

/// @file
/// Reads a small file whole.

#include <runlens/core/limits.hpp>

#include <filesystem>
#include <string>

namespace runlens {

/// All the bytes of a file, up to `limits::config_bytes`. The path `-` is standard input.
std::string read_file(std::filesystem::path const& path, limits const& bounds = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/io/read_file.ipp>
#endif
