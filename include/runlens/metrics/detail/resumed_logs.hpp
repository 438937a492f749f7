#pragma once

// A run that is resumed may begin a new file, such as `log_2.csv`. This makes one log of them.

#include <runlens/core/diagnostic.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <vector>

namespace runlens::detail {

/// Whether `later` goes on from the first of `files`, judged by the longest series that both have.
/// A file that begins about where the first did is of another run.
bool resumes(std::vector<metric_run> const& files, metric_run const& later);

metrics_options with_every_point(metrics_options options);

/// `files` were read `with_every_point`.
metric_run join_files(std::vector<metric_run> files, metrics_options const& options,
                      tag_filter const& filter, std::vector<diagnostic>& diagnostics);

/// Joining files works their figures out anew, so what is said of a figure is taken from one side.
void add_all_but_figures(std::vector<diagnostic>& diagnostics,
                         std::vector<diagnostic> const& found);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/metrics/detail/resumed_logs.ipp>
#endif
