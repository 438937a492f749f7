#pragma once

// Finds the secrets in any text, in one pass: a command, a URL, a connection string, JSON, YAML or
// a Markdown table. All of them put a name before a value, so none needs to be well formed.

#include <runlens/core/detail/build_mode.hpp>

#include <string_view>
#include <vector>

namespace runlens::detail {

struct found_secret {
    std::string_view text;    ///< A part of what was searched.
    std::string_view quote{}; ///< What its replacement needs on both sides, for JSON to stay JSON.
};

/// Whether `name: word` is a setting.
enum class text_kind {
    settings, ///< A command or a document, in which it always is.
    label,    ///< The name of a range or a metric, in which `forward pass: layer1` is none.
    message,  ///< A sentence of runlens' own, which has settings only where it quotes them.
};

/// In order, and without overlaps.
std::vector<found_secret> find_secrets(std::string_view text, text_kind kind = text_kind::settings);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/redaction/find_secrets.ipp>
#endif
