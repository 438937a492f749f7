#pragma once

// Ranks from names that give a place in a parallel layout, as SGLang's `TP-1-DP-0-PP-1` and vLLM's
// `dp1_pp0_tp1_dcp0_ep3_rank1` do. Only the names of all files together tell the degrees.

#include <runlens/core/diagnostic.hpp>
#include <runlens/job/detail/rank_claim.hpp>

#include <vector>

namespace runlens::detail {

/// Numbers by replica, then pipeline stage, then tensor rank.
void number_by_places(std::vector<rank_claim>& claims, std::vector<diagnostic>& diagnostics);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/named_places.ipp>
#endif
