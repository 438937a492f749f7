#pragma once

/// @file
/// The frameworks whose parallel layouts runlens knows.

#include <runlens/config/layout_keys.hpp>

#include <vector>

namespace runlens {

/// Add your own to the list.
std::vector<layout_dialect> builtin_dialects();

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/layout_dialect.ipp>
#endif
