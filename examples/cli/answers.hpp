#pragma once

// The commands' results without the printing, for the Python module. It links the tool's objects,
// so the two always agree, and the library is compiled once for both.

#include "arguments.hpp"
#include "loaded_traces.hpp"

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/job/job_result.hpp>

#include <boost/json/value.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace runlens {
class config;
struct run_description;
struct run_record;
struct trace;
} // namespace runlens

namespace cli {

struct trace_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    reading_arguments reading;
    std::vector<std::string> views;
    std::optional<std::size_t> top;
    std::string names; ///< `full`, `short`, or empty for the format's default.
    std::string sequence_operator;
    std::string export_file;
    std::string rank_table;
    std::string config;
    std::optional<double> straggler_percent;
};

/// Those of `predict`, and of `advise`, which has no changes and no table.
struct replay_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    reading_arguments reading;
    std::vector<std::string> changes;
    std::size_t top = 8;
};

struct memory_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    std::vector<std::string> changes;
    std::optional<std::string> fit;
    std::optional<std::int64_t> batch_size;
    std::size_t threads = 0;
    std::size_t top = 10;
};

struct hang_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    std::string rank_table;
    std::string config;
    std::optional<std::int64_t> world_size;
    std::size_t threads = 0;
    std::size_t top = 10;
};

struct report_arguments {
    common_arguments common;
    std::string path;
    reading_arguments reading;
    std::string output;
    std::string html;
};

struct diff_arguments {
    common_arguments common;
    std::string before;
    std::string after;
    reading_arguments reading;
    std::string html;
    std::vector<std::string> gates;
    std::string aggregate = "last";
    bool ignore_noise = false;
    std::size_t top = 10;
};

struct trend_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    reading_arguments reading;
    std::string html;
    std::vector<std::string> gates;
    std::string aggregate = "last";
    std::size_t top = 10;
};

struct config_arguments {
    common_arguments common;
    config_source source;
    std::vector<std::string> overrides;
    std::string to;
    std::string output;
    bool resolve = false;
};

struct describe_arguments {
    common_arguments common;
    std::vector<std::string> command;
    std::string config;
    std::optional<std::int64_t> seed;
    std::optional<std::string> dataset;
    std::optional<std::string> training_set;
    std::optional<std::string> validation_set;
    std::optional<std::string> test_set;
    std::string data_format;
    std::vector<std::string> frameworks; ///< Each `NAME=VERSION`.
    std::string output;
    bool keep_secrets = false;
};

struct layout_arguments {
    common_arguments common;
    config_source source;
    std::optional<std::int64_t> world_size;
    std::optional<std::int64_t> rank;
    std::vector<std::string> changes;
    std::string output;
};

struct metrics_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    std::string config;
    std::optional<std::string> run_folder;
    std::optional<std::string> aggregate;
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    std::optional<std::int64_t> warmup_steps;
    std::string resume = "drop_abandoned";
    bool series = false;
    bool ignore_checksums = false;
    std::string export_folder;
    std::string job_id;
};

struct answer {
    boost::json::value value{};
    std::string text{};
    std::function<std::string()> page{}; ///< Empty for a result that has no page.
};

struct recorded_answer {
    answer result{};
    std::shared_ptr<runlens::run_record const> record{};
};

/// A job's traces, with the options to understand them by.
struct loaded_job {
    loaded_traces facts{};
    runlens::job_result<std::shared_ptr<runlens::trace const>> traces{};
    runlens::analysis_options analysis{};
};

answer answer_trace(trace_arguments const& arguments);
answer answer_predict(replay_arguments const& arguments);
answer answer_advise(replay_arguments const& arguments);
answer answer_memory(memory_arguments const& arguments);
answer answer_hang(hang_arguments const& arguments);
answer answer_trend(trend_arguments const& arguments);
answer answer_metrics(metrics_arguments const& arguments);
runlens::run_description description_for(describe_arguments const& arguments);
/// These two also write `arguments.output`, if that is given.
answer answer_describe(describe_arguments const& arguments);
answer answer_layout(layout_arguments const& arguments);
runlens::config edited_config(config_arguments const& arguments);
recorded_answer answer_report(report_arguments const& arguments, bool advises);
/// Never writes over a file that the record was made from.
void save_report(runlens::run_record const& run, std::string const& path);
/// The paths in `arguments` are not used. With gates, the value also has their `verdict`.
answer answer_diff(runlens::run_record const& before, runlens::run_record const& after,
                   diff_arguments const& arguments);
loaded_job load_job(trace_arguments const& arguments);

} // namespace cli
