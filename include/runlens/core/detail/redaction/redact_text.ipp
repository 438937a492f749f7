#pragma once

#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/redaction/secret_values.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::string redact_secrets(std::string_view text,
                                          std::vector<found_secret> const& secrets) {
    return replace_secrets(text, secrets, [](found_secret const& secret) {
        return std::string{secret.quote}.append(redacted).append(secret.quote);
    });
}

RUNLENS_INLINE std::string redact_text(std::string_view text, text_kind kind) {
    return redact_secrets(text, find_secrets(text, kind));
}

} // namespace runlens::detail
