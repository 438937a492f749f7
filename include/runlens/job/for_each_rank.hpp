#pragma once

/// @file
/// Visits the traces of a job one at a time, for output that is too large to hold.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Calls `visit` with each trace that `map_traces` finds, by rank, and returns the job's
/// diagnostics. Empty `ranks` stands for all. A rank's number may depend on the other files, so
/// those of a job are read twice, and only one is then held at a time.
std::vector<diagnostic>
for_each_rank(std::vector<std::filesystem::path> const& paths,
              std::function<void(std::int64_t rank, trace source)> const& visit,
              job_options const& options = {}, std::set<std::int64_t> const& ranks = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/for_each_rank.ipp>
#endif
