#pragma once

// The CSV files of `rocprofv3 --output-format csv`. `PREFIX_kernel_trace.csv` is the trace, and
// those beside it with the same prefix are its other parts.

#include <runlens/io/detail/decoder.hpp>
#include <runlens/trace/trace_reader.hpp>

namespace runlens::detail {

/// `decode` opens the other parts.
trace_reader rocprof_csv_reader(decoder decode);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/detail/rocprof/rocprof_csv.ipp>
#endif
