#pragma once

/// @file
/// The list of readers. The table in `discover/` says which files each one reads.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// `own`, and then runlens' readers.
std::vector<trace_reader> all_readers(std::vector<trace_reader> own = {});

} // namespace RUNLENS_DETAIL_FEATURES

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/all_readers.ipp>
#endif
