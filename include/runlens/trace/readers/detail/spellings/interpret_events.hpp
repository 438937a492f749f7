#pragma once

// Fills a trace's roles and typed tables from its names and arguments. The Chrome and XPlane
// readers share this, since either format may hold a GPU runtime's calls and PyTorch's ranges.

#include <runlens/trace/trace.hpp>

namespace runlens::detail {

/// The events must have their final kinds. Whatever roles and tables the trace had are replaced.
void interpret_events(trace& source);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/readers/detail/spellings/interpret_events.ipp>
#endif
