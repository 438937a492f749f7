#pragma once

// Reads where a run's time went, by the same pipeline as `summarize_traces`.

#include <runlens/job/trace_summary.hpp>
#include <runlens/run/record/detail/metric_joiner.hpp>
#include <runlens/run/record/detail/run_reading.hpp>

#include <filesystem>
#include <optional>

namespace runlens::detail {

/// Gives the summary that the profile was made from, or nothing if the run has no traces.
std::optional<trace_summary> read_profile(run_reading& run, metric_joiner& metrics,
                                          std::filesystem::path const& path);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/record/detail/read_profile.ipp>
#endif
