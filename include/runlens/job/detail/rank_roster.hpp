#pragma once

// Gives every file of a job a rank, and says what is odd about the set.

#include <runlens/core/diagnostic.hpp>
#include <runlens/job/detail/rank_claim.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

/// The ranks of a job record the same steps. Files with no rank and no step in common are therefore
/// from one process, whose profiler ran several times.
bool are_captures_of_one_process(std::vector<rank_claim> const& claims);

void assign_free_ranks(std::vector<rank_claim>& claims, std::vector<diagnostic>& diagnostics);

void report_repeated_ranks(std::vector<rank_claim> const& claims,
                           std::vector<diagnostic>& diagnostics);

void report_merged_traces(std::vector<rank_claim> const& claims,
                          std::vector<diagnostic>& diagnostics);

std::optional<std::int64_t> greatest_world_size(std::vector<rank_claim> const& claims);

/// Without a world size, the ranks below the greatest are expected.
void report_missing_ranks(std::vector<rank_claim> const& claims,
                          std::vector<diagnostic>& diagnostics);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/rank_roster.ipp>
#endif
