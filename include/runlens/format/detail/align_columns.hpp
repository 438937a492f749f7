#pragma once

// Lines up rows of text.

#include <runlens/core/detail/build_mode.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

using text_row = std::vector<std::string>;

/// Lines the cells up. `alignment` has a character per column: `<` for left, `>` for right.
std::string align_columns(std::vector<text_row> const& rows, std::string_view alignment);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/format/detail/align_columns.ipp>
#endif
