#pragma once

/// @file
/// A comparison for a terminal, for a pull request and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// These options bound the length of a comparison in text or Markdown.
struct diff_text_options {
    std::size_t top = 10; ///< The most rows of a table.
};

/// The gates, what changed in sentences, and a table for each kind of change.
presentation present(run_diff const& result, diff_text_options const& options = {});

/// The presentation, for a terminal.
std::string to_text(run_diff const& result, diff_text_options const& options = {});

/// The presentation and the diagnostics, since the reader of a pull request sees no standard error.
std::string to_markdown(run_diff const& result, diff_text_options const& options = {});

/// Every change as a row: `area`, `name`, `before`, `after`, `change` and `note`. Times are
/// nanoseconds.
table diff_table(run_diff const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/diff_text.ipp>
#endif
