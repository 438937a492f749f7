#pragma once

/// @file
/// A run record for a terminal and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/run/record/run_record.hpp>

#include <string>

namespace runlens {

/// One screen: findings, the parts of a step, metrics, and the files found. Safe on a terminal.
std::string to_text(run_record const& run);

/// The run's single figures, as `area`, `name` and `value`. Times are nanoseconds per step.
table record_table(run_record const& run);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/text/record_text.ipp>
#endif
