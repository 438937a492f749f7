#pragma once

/// @file
/// Diagnostics report faults in input that did not stop the work.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/redacted_string.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace runlens {

/// Something that was skipped, repaired or guessed in input that could still be used.
struct diagnostic {
    std::string code{};        ///< For programs: one of `diagnostic_code`.
    redacted_string message{}; ///< For people; names the file and the first place.
    std::int64_t count = 1;    ///< The fault occurred this many times.

    /// The counts must match as well as the code and the message.
    friend bool operator==(diagnostic const&, diagnostic const&) = default;
};

/// The message, followed by the count if it is more than one.
std::string to_string(diagnostic const& found);

/// Strict mode: throws the first diagnostic, if there is one, as an `error`.
void throw_if_any(std::vector<diagnostic> const& diagnostics);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/diagnostic.ipp>
#endif
