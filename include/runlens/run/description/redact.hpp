#pragma once

/// @file
/// Keeps what is plainly a secret out of records that get shared. It goes by names and well-known
/// prefixes, so it cannot find a secret under an innocent name.

#include <runlens/format/detail/logged_text.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace runlens {

/// Covers `--token X`, `--token=X`, `HF_TOKEN=X`, `-u me:X`, URLs, connection strings and JSON, and
/// the same inside a quoted command.
inline std::vector<std::string> redact_arguments(std::vector<std::string> words) {
    std::transform(words.begin(), words.end(), words.begin(), detail::argument_redactor{});
    return words;
}

/// Replaces all that lies under a secret key, and the secrets in every other string and key.
inline boost::json::value redact_tree(boost::json::value tree) {
    detail::redact_value(tree);
    return tree;
}

} // namespace runlens
