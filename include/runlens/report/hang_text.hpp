#pragma once

/// @file
/// What flight-recorder dumps tell, for people and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/hang/hang_results.hpp>
#include <runlens/report/presentation.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// The culprits, and then at most `top` rows of who waits for whom.
presentation present(hang_report const& report, std::size_t top = 10);

/// The presentation, for a terminal.
std::string to_text(hang_report const& report, std::size_t top = 10);

/// A row for each culprit; with none, one row for the verdict.
table hang_table(hang_report const& report);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/hang_text.ipp>
#endif
