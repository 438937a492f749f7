#pragma once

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
    keep_all,
    replace, ///< A point drops its tag's earlier points at that step and beyond.
};

struct metrics_options {
    aggregation aggregate = aggregation::last;
    /// RE2 patterns that match from the start of a name. Exclude beats include; none admits all.
    std::vector<std::string> include{};
    std::vector<std::string> exclude{};
    /// Points at steps below this are left out.
    std::optional<std::int64_t> warmup_steps{};
    resume_policy resume = resume_policy::keep_all;
    bool keep_series = false;
    bool verify_checksums = true;
    bool strict = false;
    /// For `gs://` locations: `std::make_shared<gcs_storage>()`.
    std::shared_ptr<remote_storage const> remote{};
    /// For `${...}` in a config's locations. They beat the environment.
    environment variables{};
    runlens::limits limits{};
};

struct metric_point {
    std::int64_t step = 0;
    double value = 0;
    std::optional<double> wall_time{}; ///< Unix seconds.

    friend bool operator==(metric_point const&, metric_point const&) = default;
};

struct metric_source {
    std::string location{};
    format_type format = format_type::json_lines;
};

struct metric_run {
    std::vector<metric_source> sources{};
    /// All finite. A metric that has no such value is left out.
    std::map<std::string, double> metrics{};
    std::map<std::string, std::string> dimensions{};
    /// In the order written, with `keep_series`.
    std::map<std::string, std::vector<metric_point>> series{};
};

struct metrics_result {
    int schema = schema_version;
    aggregation aggregate = aggregation::last;
    std::vector<metric_run> runs{};
    std::vector<diagnostic> diagnostics{};
};

} // namespace runlens
