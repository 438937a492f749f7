#pragma once

#include <runlens/core/detail/redaction/messages.hpp>
#include <runlens/core/redacted_string.hpp>

#include <string>

namespace runlens {

RUNLENS_INLINE redacted_string::redacted_string(std::string const& text)
    : std::string{detail::redact_message(text)} {}

RUNLENS_INLINE redacted_string::redacted_string(char const* text)
    : std::string{detail::redact_message(text)} {}

} // namespace runlens
