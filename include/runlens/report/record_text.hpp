#pragma once

/// @file
/// A run record for people and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/run/record/run_record.hpp>

#include <string>

namespace runlens {

/// One screen: findings, the parts of a step, metrics, and the files found. `verbose` adds the
/// caveats that change no answer.
presentation present(run_record const& run, bool verbose = false);

/// The presentation, for a terminal.
std::string to_text(run_record const& run);

/// The run's single figures, as `area`, `name` and `value`. Times are nanoseconds per step.
table record_table(run_record const& run);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/record_text.ipp>
#endif
