#pragma once

// Replaces the secrets in a text.

#include <runlens/core/detail/redaction/find_secrets.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// `text`, with `replacement(secret)` in place of each of `secrets`, which were found in it.
template <class Replacement>
std::string replace_secrets(std::string_view text, std::vector<found_secret> const& secrets,
                            Replacement replacement) {
    std::string out;
    for (auto const& secret : secrets) {
        auto const at = static_cast<std::size_t>(secret.text.data() - text.data());
        out.append(text.substr(0, at)).append(replacement(secret));
        text.remove_prefix(at + secret.text.size());
    }
    return out.append(text);
}

std::string redact_secrets(std::string_view text, std::vector<found_secret> const& secrets);

std::string redact_text(std::string_view text, text_kind kind = text_kind::settings);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/redaction/redact_text.ipp>
#endif
