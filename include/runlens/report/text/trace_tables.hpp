#pragma once

/// @file
/// A job's summary as flat tables, for CSV.

#include <runlens/format/table.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/job/trace_view.hpp>

#include <cstddef>
#include <limits>

namespace runlens {

/// One view, behind a `rank` column, with at most `rows_per_rank` rows of each rank. The
/// collectives are of the whole job.
table view_table(trace_summary const& summary, trace_view view,
                 std::size_t rows_per_rank = std::numeric_limits<std::size_t>::max());

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/report/text/trace_tables.ipp>
#endif
