#pragma once

/// @file
/// A critical path and a prediction for people, and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/replay/predict.hpp>
#include <runlens/report/presentation.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// `top` is the most rows of each table. `verbose` adds how the waits between streams were found.
presentation present(critical_path const& path, std::size_t top = 15, bool verbose = false);

/// `top` is the most rows of what limits the job.
presentation present(prediction const& result, std::size_t top = 8);

/// The presentation, for a terminal.
std::string to_text(critical_path const& path, std::size_t top = 15);

/// The presentation, for a terminal.
std::string to_text(prediction const& result, std::size_t top = 8);

/// One row, of the figures and not the lists.
table prediction_table(prediction const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/replay_text.ipp>
#endif
