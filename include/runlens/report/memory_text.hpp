#pragma once

/// @file
/// What memory snapshots tell, for people and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/memory/memory_results.hpp>
#include <runlens/report/presentation.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// The gravest device in full, and the others as a table. `top` is the most rows of each table.
presentation present(memory_report const& report, std::size_t top = 10);

/// The presentation, for a terminal.
std::string to_text(memory_report const& report, std::size_t top = 10);

/// A row for each holder of each device's peak.
table memory_table(memory_report const& report);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/memory_text.ipp>
#endif
