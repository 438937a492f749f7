#pragma once

// The diagnostics of one rank's summary. An empty result must not pass for an idle device, nor a
// slip in a name for an empty result.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/job/trace_summary.hpp>

#include <vector>

namespace runlens::detail {

/// For a caller that makes no summary. The messages name the file.
std::vector<diagnostic> notes_on_selection(trace_context const& context);

/// The messages do not yet name the file.
std::vector<diagnostic> notes_on(interpreted_trace const& facts, rank_summary const& summary,
                                 bool has_collectives);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/rank_notes.ipp>
#endif
