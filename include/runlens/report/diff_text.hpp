#pragma once

/// @file
/// A comparison for a terminal, for a pull request and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// These options bound the length of a comparison in text or Markdown.
struct diff_text_options {
    std::size_t top = 10; ///< The most rows of a table.
};

/// Safe on a terminal.
std::string to_text(run_diff const& result, diff_text_options const& options = {});

/// GitHub's dialect. Names from files stay text.
std::string to_markdown(run_diff const& result, diff_text_options const& options = {});

/// Every change as a row: `area`, `name`, `before`, `after`, `change` and `note`. Times are
/// nanoseconds.
table diff_table(run_diff const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/diff_text.ipp>
#endif
