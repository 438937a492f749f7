#pragma once

/// @file
/// Expands the paths that users write.

#include <runlens/core/detail/build_mode.hpp>

#include <filesystem>

namespace runlens {

/// Makes a path absolute. It drops `.` parts, doubled separators and a trailing one. `~` and `~/x`
/// start at $HOME; `~name` is an ordinary name. `..` is kept, since removing it would change the
/// meaning of a path through a symbolic link. The path need not exist.
std::filesystem::path normalize_path(std::filesystem::path const& path);

namespace detail {

/// For opening a user's path: messages keep the spelling that the user knows, but for `~`.
std::filesystem::path expand_home(std::filesystem::path const& path);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/path.ipp>
#endif
