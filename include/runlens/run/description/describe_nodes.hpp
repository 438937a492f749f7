#pragma once

/// @file
/// Adds every node's GPUs to a run description.

#include <runlens/device/device_info.hpp>
#include <runlens/job/process_team.hpp>
#include <runlens/run/description/run_description.hpp>

#include <optional>

namespace runlens {

/// Every process must call it, with its own GPUs. Process 0 gets `run` with `compute.nodes`, and a
/// diagnostic for each node that differs from the commonest kind; the others get nothing.
std::optional<run_description> describe_nodes(process_team& team, run_description run,
                                              gpu_inventory const& gpus);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/description/describe_nodes.ipp>
#endif
