#pragma once

/// @file
/// A run's numbers, from its logs, TensorBoard event files and XPlane profiles. Needs RE2 and
/// protozero, besides what traces need.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/metrics/metric_config.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Each named file is a run, and so is each folder that holds metric files. A JSON Lines file with
/// `metrics` and `dimensions` has a run on each line, and `mlflow.db` has each of its runs. Formats
/// are told by content.
metrics_result collect_metrics(std::vector<std::string> const& locations,
                               metrics_options const& options = {});

/// For one file or folder. A template, so that a list in braces always means several.
template <std::convertible_to<std::filesystem::path> Path>
metrics_result collect_metrics(Path const& location, metrics_options const& options = {}) {
    return collect_metrics(std::vector{std::filesystem::path{location}.string()}, options);
}

/// Executes a config. Its summary joins the first run, and its profiles pair with the runs in
/// order. The summary's own aggregation strategy beats that of `options`.
metrics_result run_metric_config(metric_config const& config, metrics_options const& options = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/metrics/collect_metrics.ipp>
#endif
