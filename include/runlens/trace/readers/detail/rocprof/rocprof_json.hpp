#pragma once

// The JSON of `rocprofv3 --output-format json`.

#include <runlens/trace/trace_reader.hpp>

namespace runlens::detail {

trace_reader rocprof_json_reader();

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/detail/rocprof/rocprof_json.ipp>
#endif
