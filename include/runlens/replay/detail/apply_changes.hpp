#pragma once

// Finds what each change is about, and refuses one that is about nothing.

#include <runlens/replay/change.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/scaling.hpp>

#include <optional>
#include <span>
#include <string>

namespace runlens::detail {

/// Whether it is about any of the job's work.
bool has_effect(job_graph const& job, job_change const& edit);

/// What the traces lack to predict one of the changes. Throws for one that is not well formed.
std::optional<std::string> obstacle_to(job_graph const& job, std::span<job_change const> changes);

/// Where several changes are about the same work, their factors multiply.
job_scaling apply_changes(job_graph const& job, std::span<job_change const> changes);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/detail/apply_changes.ipp>
#endif
