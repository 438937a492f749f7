#pragma once

/// @file
/// Where a benchmark's numbers are, under XLML's field names. Load one with `load<metric_config>`.

#include <runlens/core/version.hpp>

#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// What sort of file a run's numbers came from.
enum class format_type {
    json_lines,          ///< Each line is a JSON object, for a step or for a whole run.
    tensorboard_summary, ///< A TensorBoard event file.
    profile,             ///< An XPlane profile.
    csv,                 ///< A table with a header.
    json,                ///< One JSON document.
    mlflow,              ///< `mlflow.db`, or a file of MLflow's `mlruns` folder.
    wandb                ///< A run's log of wandb, `run-ID.wandb`.
};

/// How a series is reduced to one figure.
enum class aggregation {
    last,    ///< The value at the greatest step of the last pass; on a tie, the latest written.
    average, ///< Of the finite points.
    median,  ///< Of the finite points.
};

/// The BigQuery dataset, which names the files that `save_xlml_rows` writes.
enum class dataset_option {
    benchmark_dataset, ///< The files' names start with `benchmark_dataset.`.
    xlml_dataset       ///< The files' names start with `xlml_dataset.`, as they do by default.
};

/// Where results in JSON Lines are, which may hold several runs.
struct json_lines_config {
    std::string file_location{}; ///< A file or a folder; must not be empty.
};

/// Where TensorBoard event files are, which are read as one run.
struct summary_config {
    /// A file, a folder or a pattern; must not be empty.
    std::string file_location{};
    /// If set, it replaces `metrics_options::aggregate`.
    std::optional<aggregation> aggregation_strategy{};
    /// Patterns that filter tags as `metrics_options::include` does.
    std::optional<std::vector<std::string>> include_tag_patterns{};
    /// A tag that one of these matches is left out, even if it is included.
    std::optional<std::vector<std::string>> exclude_tag_patterns{};
    /// The location is then a regular expression, and every file that matches is read.
    bool use_regex_file_location = false;
    bool use_vertex_tensorboard = false; ///< Accepted and ignored.
};

/// Where XPlane profiles are.
struct profile_config {
    std::vector<std::string> file_locations{}; ///< The profiles, which pair with the runs in order.
    /// A profile, or a folder whose first `*xplane.pb` is read. It follows those of the list.
    std::optional<std::string> file_location{};
};

/// A location is a local path or a `gs://` URL, in which `${GCS_OUTPUT}` and `${BASE_OUTPUT_PATH}`
/// are expanded.
struct metric_config {
    /// Runs in JSON Lines. They come first, and the other sources join them.
    std::optional<json_lines_config> json_lines{};
    std::optional<summary_config>
        tensorboard_summary{}; ///< Event files, whose metrics join the first run.
    /// With `json_lines`, there must be as many profiles as runs.
    std::optional<profile_config> profile{};
    /// Makes locations relative to the run's folder, `${GCS_OUTPUT}`.
    bool use_runtime_generated_gcs_folder = false;
    /// The BigQuery dataset that exported rows are meant for.
    dataset_option dataset_name = dataset_option::xlml_dataset;
    bool use_vertex_tensorboard = false; ///< Accepted and ignored.
};

} // namespace runlens
