#pragma once

/// @file
/// Tells a dataset's format from its name.

#include <runlens/core/detail/build_mode.hpp>

#include <optional>
#include <string>
#include <string_view>

namespace runlens {

/// Ludwig's name for the format of a dataset, by its extension: `a.csv.gz` and
/// `s3://b/a.csv?v=1` are `csv`. Nothing if that does not tell. The file is never opened, and as in
/// Ludwig a pickle is not recognised: it must be asked for by name.
std::optional<std::string> data_format_of(std::string_view path_or_url);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/description/data_format.ipp>
#endif
