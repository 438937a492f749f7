#pragma once

/// @file
/// Adds to each straggler its server and its place in the layout.

#include <runlens/config/parallel_layout.hpp>
#include <runlens/config/rank_mapping.hpp>
#include <runlens/device/device_registry.hpp>
#include <runlens/job/trace_summary.hpp>

namespace runlens {

/// Names each straggler's server and device, and says if several share a server.
void locate_stragglers(trace_summary& summary, device_registry const& registry);

/// Gives each straggler's coordinates, and says if several share a pipeline stage.
void locate_stragglers(trace_summary& summary, parallel_layout const& layout,
                       rank_order const& order = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/locate_stragglers.ipp>
#endif
