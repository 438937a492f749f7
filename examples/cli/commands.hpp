#pragma once

// Each command's arguments, and the function that runs it. Only command_line.cpp knows the
// parser.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace runlens {
class config;
class process_team;
struct explored_run;
struct run_record;
struct summary_options;
struct trace_summary;
} // namespace runlens

namespace cli {

enum class output_format { text, json, csv };

struct common_arguments {
    output_format format = output_format::text;
    bool strict = false;
    std::vector<std::string> limits; ///< Each `NAME=NUMBER`.
};

/// How traces are read and understood.
struct reading_arguments {
    std::size_t threads = 0;
    std::vector<std::string> communication;
    std::optional<std::string> kernel_wait_us;
    std::string step_marker;
    bool skip_python = false;
    bool clip_overruns = false;
    std::string device_model;
    std::vector<std::string> peaks; ///< Each `NAME=NUMBER`.
    /// Called again and again while files are read. It may throw to end the reading.
    std::function<void()> checkpoint;
};

struct trace_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    reading_arguments reading;
    std::vector<std::string> views;
    std::optional<std::size_t> top;
    std::string names;              ///< `full`, `short`, or empty for the format's default.
    std::vector<std::string> ranks; ///< Each a number or a range, as are `steps`.
    std::vector<std::string> steps;
    std::string window;
    std::string annotation;
    std::string sequence_operator;
    std::string export_file;
    std::string rank_table;
    std::string config;
    std::optional<double> straggler_percent;
    bool read_all = false;
};

/// Those of `predict`, and of `advise`, which has no changes and no table.
struct replay_arguments {
    common_arguments common;
    std::vector<std::string> paths;
    reading_arguments reading;
    std::vector<std::string> steps; ///< Each a number or a range.
    std::vector<std::string> changes;
    std::size_t top = 8;
};

struct report_arguments {
    common_arguments common;
    std::string path;
    reading_arguments reading;
    std::string output;
    std::string html;
};

enum class diff_format { text, json, csv, markdown, html };

struct diff_arguments {
    common_arguments common;
    std::string before;
    std::string after;
    reading_arguments reading;
    diff_format format = diff_format::text;
    std::string html;
    std::vector<std::string> gates;
    std::string aggregate = "last";
    bool ignore_noise = false;
    std::size_t top = 10;
};

struct config_source {
    std::string file;
    std::string format{}; ///< Empty for that of the extension.
    std::optional<std::size_t> document{};
};

struct config_arguments {
    common_arguments common;
    config_source source;
    std::vector<std::string> overrides;
    std::string to;
    std::string output;
    bool resolve = false;
};

struct layout_arguments {
    common_arguments common;
    config_source source;
    std::optional<std::int64_t> world_size;
    std::optional<std::int64_t> rank;
    std::vector<std::string> changes;
    std::string output;
};

struct ranks_arguments {
    common_arguments common;
    std::string file;
    std::vector<std::int64_t> ranks;
    std::optional<std::int64_t> device;
    std::optional<std::int64_t> server;
    bool check_addresses = false;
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

runlens::config load_source(config_source const& source, common_arguments const& common);

/// If `mpirun` or `srun` started the tool itself, restarts it as `runlens-mpi` if that was built.
/// Otherwise, and in `runlens-mpi` itself, it returns.
void hand_over_to_mpi(char** argv);

/// Null when the tool works alone.
std::unique_ptr<runlens::process_team> join_team();

/// `team` is that of `join_team`. Only its first process gets the summary.
std::optional<runlens::trace_summary>
summarize_with(runlens::process_team* team, std::vector<std::filesystem::path> const& paths,
               runlens::summary_options const& options);

/// Applies `--rank-table` and `--config`.
void locate_stragglers(runlens::trace_summary& summary, trace_arguments const& arguments);

/// Each takes longer to read than the one before it.
enum class run_detail { figures, advice, timeline };

runlens::explored_run read_run(std::string const& path, reading_arguments const& reading,
                               common_arguments const& common, run_detail detail);

/// The whole tool. It returns the exit status.
int run_tool(int argc, char** argv);

/// False if a gate failed.
bool run_diff(diff_arguments const& arguments);
void run_report(report_arguments const& arguments);
std::string help_on_views();
void run_trace(trace_arguments const& arguments);
/// For `--show events` and `--show host_events`.
void print_events(trace_arguments const& arguments);
void run_predict(replay_arguments const& arguments);
void run_advise(replay_arguments const& arguments);
void run_config(config_arguments const& arguments);
void run_layout(layout_arguments const& arguments);
void run_metrics(metrics_arguments const& arguments);
void run_ranks(ranks_arguments const& arguments);
void run_describe(describe_arguments const& arguments);

} // namespace cli
