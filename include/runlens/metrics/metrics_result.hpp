#pragma once

/// @file
/// These types hold the options and the results of collecting metrics.

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/environment.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/remote_storage.hpp>
#include <runlens/metrics/metric_config.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// What to do when a resumed run logs steps again.
enum class resume_policy {
    keep_all, ///< Every point stays, so a repeated step counts twice in an average.
    replace,  ///< A point drops its tag's earlier points at that step and beyond.
    /// A log that goes back and goes on from there drops the branch that it left.
    drop_abandoned,
};

/// These options choose which points are read, and how they are reduced.
struct metrics_options {
    /// How each series is reduced to its figure in `metric_run::metrics`.
    aggregation aggregate = aggregation::last;
    /// RE2 patterns that match from the start of a name. Exclude beats include; none admits all.
    std::vector<std::string> include{};
    /// A name that one of these patterns matches from its start is left out.
    std::vector<std::string> exclude{};
    /// Points at steps below this are left out.
    std::optional<std::int64_t> warmup_steps{};
    /// By default, the branch that a restart abandoned is left out.
    resume_policy resume = resume_policy::drop_abandoned;
    /// Keeps every point in `metric_run::series`, at a cost in memory.
    bool keep_series = false;
    /// Checks the records of event files and wandb logs against their CRCs.
    bool verify_checksums = true;
    bool strict = false; ///< Makes the first diagnostic an error.
    /// For `gs://` locations: `std::make_shared<gcs_storage>()`.
    std::shared_ptr<remote_storage const> remote{};
    /// For `${...}` in a config's locations. They beat the environment.
    environment variables{};
    /// Bounds on the size of a record, a profile and what a file inflates to.
    runlens::limits limits{};
};

/// One value of a series.
struct metric_point {
    std::int64_t step = 0; ///< Steps need not rise from point to point, as a resumed run goes back.
    double value = 0;      ///< May be NaN or infinite.
    std::optional<double> wall_time{}; ///< Unix seconds.

    /// A point whose value is NaN equals no point.
    friend bool operator==(metric_point const&, metric_point const&) = default;
};

/// A file that a run's numbers were read from.
struct metric_source {
    std::string location{};                       ///< A local path or a URL.
    format_type format = format_type::json_lines; ///< The content decides it.
};

/// The numbers of one run, which may come from several files.
struct metric_run {
    std::vector<metric_source> sources{}; ///< The files, in the order in which they were read.
    /// All finite. A metric that has no such value is left out.
    std::map<std::string, double> metrics{};
    /// What is text and no series, such as settings, with secrets redacted.
    std::map<std::string, std::string> dimensions{};
    /// In the order written, with `keep_series`.
    std::map<std::string, std::vector<metric_point>> series{};
    /// By metric: data that its series lacks, or that makes it doubtful, such as another run's.
    std::map<std::string, std::string> left_out{};
    /// The Unix seconds at which the log last began again from its first step, if it did.
    std::optional<double> began_again{};
    /// The step at which its longest series begins.
    std::optional<std::int64_t> first_step{};
};

/// All the runs that were found.
struct metrics_result {
    int schema = schema_version;               ///< The version of the JSON's form.
    aggregation aggregate = aggregation::last; ///< The runs' series were reduced by this.
    std::vector<metric_run> runs{};            ///< A run's index here goes into its `run_uuid`.
    /// The files and the records that were skipped or repaired.
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens
