#pragma once

// Replaces the secrets in the message of an error or a diagnostic.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <string_view>

namespace runlens::detail {

/// Redacting the result again changes nothing, so one message may be a part of another.
std::string redact_message(std::string_view message);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/redaction/messages.ipp>
#endif
