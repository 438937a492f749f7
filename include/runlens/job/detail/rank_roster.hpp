#pragma once

// Gives every file of a job a rank, and says what is odd about the set.

#include <runlens/core/diagnostic.hpp>
#include <runlens/job/detail/rank_claim.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

/// The one place that gives traces their ranks and captures, by the definition in
/// docs/definitions.md. Gives the size of the world, if some trace states it. With `expects_all`,
/// missing ranks are reported.
std::optional<std::int64_t> settle_ranks(std::vector<rank_claim>& claims, bool expects_all,
                                         std::vector<diagnostic>& diagnostics);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/rank_roster.ipp>
#endif
