#pragma once

/// @file
/// The text of a message, which loses its secrets as it is made.

#include <runlens/core/detail/redaction/messages.hpp>

#include <string>

namespace runlens {

/// A `std::string` with `REDACTED` in place of the secrets in the text that it was made from.
struct redacted_string : std::string {
    /// It is empty.
    redacted_string() = default;
    /// @{
    /// @brief Any text converts, so whoever words a message need not think of secrets.
    redacted_string(std::string const& text) : std::string{detail::redact_message(text)} {}
    redacted_string(char const* text) : std::string{detail::redact_message(text)} {}
    /// @}
};

} // namespace runlens
