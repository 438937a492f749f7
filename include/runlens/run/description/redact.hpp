#pragma once

/// @file
/// Keeps what is plainly a secret out of records that get shared. It goes by names and well-known
/// prefixes, so it cannot find a secret under an innocent name.

#include <runlens/core/detail/build_mode.hpp>

#include <boost/json/value.hpp>

#include <string>
#include <vector>

namespace runlens {

/// Covers `--token X`, `--token=X`, `HF_TOKEN=X`, `-u me:X`, URLs, connection strings and JSON, and
/// the same inside a quoted command.
std::vector<std::string> redact_arguments(std::vector<std::string> words);

/// Replaces all that lies under a secret key, and the secrets in every other string and key.
boost::json::value redact_tree(boost::json::value tree);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/description/redact.ipp>
#endif
