#pragma once

/// @file
/// The list of readers. A new format is its header in this folder, and one entry here.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <optional>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// `own`, and then runlens' readers, in the order in which they are asked about a file.
std::vector<trace_reader> all_readers(std::vector<trace_reader> own = {});

} // namespace RUNLENS_DETAIL_FEATURES

namespace detail {

/// The list depends on the build, so it is handed down from the public functions.
std::optional<trace_reader> reader_of(trace_file const& file,
                                      std::vector<trace_reader> const& readers);

} // namespace detail
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/all_readers.ipp>
#endif
