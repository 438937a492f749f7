#pragma once

// Quotes text, and defuses its control characters.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <string_view>

namespace runlens::detail {

/// Escapes a character in the notation that JSON, YAML and TOML share.
void append_escape(std::string& out, char32_t code);

/// A double-quoted string in valid UTF-8 that JSON, YAML and TOML all read alike.
void append_quoted(std::string& out, std::string_view text);

/// Escapes every control character but those in `allowed`.
std::string defuse_controls(std::string_view text, std::u32string_view allowed);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/quoting.ipp>
#endif
