#pragma once

/// @file
/// Keeps names from files from acting as anything but text.

#include <runlens/core/detail/build_mode.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace runlens {

/// `text` as one line of valid UTF-8 that is safe on a terminal: control characters become escapes
/// such as `\u001b`, and bad bytes become U+FFFD.
std::string printable(std::string_view text);

namespace detail {

/// Printable, and at most `width` characters. The middle goes, since names differ at either end.
std::string fit(std::string_view name, std::size_t width);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/escape.ipp>
#endif
