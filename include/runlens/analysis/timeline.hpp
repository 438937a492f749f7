#pragma once

/// @file
/// Draws a small picture of a trace's typical step.

#include <runlens/analysis/timeline_sketch.hpp>
#include <runlens/analysis/trace_context.hpp>

namespace runlens {

/// The busiest host threads and streams during the step of median time.
timeline_sketch sketch_timeline(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/timeline.ipp>
#endif
