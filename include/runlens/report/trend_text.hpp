#pragma once

/// @file
/// A history of runs, for people and for a spreadsheet.

#include <runlens/format/table.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/run/compare/run_trend.hpp>

#include <cstddef>
#include <string>

namespace runlens {

/// At most `top` changes, and as many figures. A page also draws each figure.
presentation present(run_trend const& trend, std::size_t top = 10);

/// The presentation, for a terminal.
std::string to_text(run_trend const& trend, std::size_t top = 10);

/// A row for each figure of each run, with its level.
table trend_table(run_trend const& trend);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/trend_text.ipp>
#endif
