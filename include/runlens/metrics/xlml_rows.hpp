#pragma once

/// @file
/// XLML's BigQuery rows, as the newline-delimited JSON that `bq load` takes.

#include <runlens/metrics/metric_config.hpp>
#include <runlens/metrics/metrics_result.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace runlens {

/// A row of the table `metric_history` holds one metric of one run.
struct metric_history_row {
    std::string job_uuid{};   ///< The `run_uuid`, which differs for each run of a job.
    std::string metric_key{}; ///< A key of `metric_run::metrics`.
    double metric_value = 0;  ///< Always finite.
};

/// A row of the table `metadata_history` holds one dimension of one run.
struct metadata_history_row {
    std::string job_uuid{};       ///< The same id as in that run's metric rows.
    std::string metadata_key{};   ///< A key of `metric_run::dimensions`.
    std::string metadata_value{}; ///< Text, even where it spells a number.
};

/// Each field has the name of the table that its rows are for.
struct xlml_rows {
    std::vector<metric_history_row> metric_history{};     ///< The metrics, by run and then by key.
    std::vector<metadata_history_row> metadata_history{}; ///< The dimensions, in the same order.
};

/// XLML's id: SHA-256 of the job's id followed by the run's index. There `a1` with 1 collides with
/// `a` with 11, so an id that ends in a digit, and is no UUID, gets a zero byte after it.
std::string run_uuid(std::string job_id, std::size_t run_index);

/// Without a `job_id`, a random UUID is used, as in XLML.
xlml_rows to_xlml_rows(metrics_result const& result, std::string job_id = {});

/// Writes `DATASET.metric_history.json` and `DATASET.metadata_history.json`, named for their
/// tables.
void save_xlml_rows(std::filesystem::path const& folder, xlml_rows const& rows,
                    dataset_option dataset = dataset_option::xlml_dataset);

} // namespace runlens

#include <runlens/metrics/xlml_rows.ipp>
