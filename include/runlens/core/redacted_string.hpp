#pragma once

/// @file
/// The text of a message, which loses its secrets as it is made.

#include <runlens/core/detail/build_mode.hpp>

#include <string>

namespace runlens {

/// A `std::string` with `REDACTED` in place of the secrets in the text that it was made from.
struct redacted_string : std::string {
    /// An empty string.
    redacted_string() = default;
    /// @{
    /// @brief Any text converts, so whoever words a message need not think of secrets.
    redacted_string(std::string const& text);
    redacted_string(char const* text);
    /// @}
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/redacted_string.ipp>
#endif
