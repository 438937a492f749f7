#pragma once

/// @file
/// The environment is a value here, so that a caller can replace it.

#include <runlens/core/detail/build_mode.hpp>

#include <functional>
#include <map>
#include <string>

namespace runlens {

/// Environment variables. Functions that read them take one of these, so callers can supply theirs.
using environment = std::map<std::string, std::string, std::less<>>;

/// Takes a copy, which later changes to the environment do not reach.
environment process_environment();

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/environment.ipp>
#endif
