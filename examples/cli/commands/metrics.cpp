#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "config_source.hpp"
#include "console.hpp"
#include "flags.hpp"

#include <runlens/config/config.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/write_json.hpp>
#include <runlens/metrics/collect_metrics.hpp>
#include <runlens/metrics/xlml_rows.hpp>
#include <runlens/report/text/metrics_tables.hpp>

#if defined(RUNLENS_TOOL_WITH_CURL)
#include <runlens/io/gcs_storage.hpp>
#endif

#include <set>

namespace cli {
namespace {

runlens::metrics_options metrics_options_from(metrics_arguments const& arguments) {
    runlens::metrics_options options{
        .aggregate =
            choice_from<runlens::aggregation>("--aggregate", arguments.aggregate.value_or("last")),
        .include = arguments.include,
        .exclude = arguments.exclude,
        .warmup_steps = arguments.warmup_steps,
        .resume = choice_from<runlens::resume_policy>("--resume", arguments.resume),
        .keep_series = arguments.series,
        .verify_checksums = !arguments.ignore_checksums,
        .limits = limits_from(arguments.common),
    };
    if (arguments.run_folder) {
        options.variables["GCS_OUTPUT"] = *arguments.run_folder;
    }
#if defined(RUNLENS_TOOL_WITH_CURL)
    options.remote = std::make_shared<runlens::gcs_storage>();
#endif
    return options;
}

/// Text repeats its header with each part, since the columns' widths may change.
void print_series(runlens::metrics_result const& result, output_format format) {
    constexpr std::size_t rows_at_a_time = 4096;
    bool is_first = true;
    for_each_series_table(result, rows_at_a_time, [&](runlens::table const& rows) {
        auto const text = format == output_format::csv ? to_csv(rows) : to_text(rows);
        bool const has_header = std::exchange(is_first, false) || format != output_format::csv;
        print_result(std::string_view{text}.substr(has_header ? 0 : text.find('\n') + 1));
    });
}

/// A config names its files by variables and patterns, so they are known only once it has run.
std::vector<std::string> sources_of(runlens::metrics_result const& result) {
    std::set<std::string> files;
    for (auto const& run : result.runs) {
        for (auto const& source : run.sources) {
            // A run that is one line of a log is located as `FILE:LINE`.
            auto const colon = source.location.rfind(':');
            bool const has_line = colon != std::string::npos &&
                                  runlens::detail::parse_integer(source.location.substr(colon + 1));
            files.insert(source.location.substr(0, has_line ? colon : std::string::npos));
        }
    }
    return {files.begin(), files.end()};
}

void print(runlens::metrics_result const& result, metrics_arguments const& arguments) {
    if (arguments.common.format == output_format::json) {
        runlens::write_json(result, print_result, {.non_finite_as_null = true});
        print_result("\n");
    } else if (arguments.series) {
        print_series(result, arguments.common.format);
    } else if (arguments.common.format == output_format::csv) {
        print_result(to_csv(metrics_table(result)));
    } else {
        print_result(to_text(result));
    }
}

command_files files_of(metrics_arguments const& arguments) {
    constexpr char const* rows_mark = R"({"job_uuid":)";
    command_files files{arguments.paths};
    files.inputs.insert(files.inputs.end(), {arguments.config, arguments.run_folder.value_or("")});
    if (!arguments.export_folder.empty()) {
        // Which dataset the rows are for is known only once the config has been read.
        for (std::string const dataset : {"xlml_dataset", "benchmark_dataset"}) {
            for (char const* const table : {".metric_history.json", ".metadata_history.json"}) {
                auto const path =
                    std::filesystem::path{arguments.export_folder} / (dataset + table);
                files.outputs.push_back({"--export", path, rows_mark});
            }
        }
    }
    return files;
}

void run_metrics(metrics_arguments const& arguments) {
    if (arguments.paths.empty() == arguments.config.empty()) {
        throw_usage("give either paths or --config FILE");
    }
    warn_if_unused(arguments.run_folder && arguments.config.empty(), "--run-folder",
                   "without --config");
    warn_if_unused(arguments.job_id != metrics_arguments{}.job_id &&
                       arguments.export_folder.empty(),
                   "--job-id", "without --export");
    auto const options = metrics_options_from(arguments);
    runlens::metric_config config;
    runlens::metrics_result result;
    if (arguments.config.empty()) {
        result = runlens::collect_metrics(arguments.paths, options);
    } else {
        auto const settings = load_source({.file = arguments.config}, arguments.common);
        config = settings.as<runlens::metric_config>();
        if (config.tensorboard_summary && arguments.aggregate) {
            config.tensorboard_summary->aggregation_strategy = options.aggregate;
        }
        result = runlens::run_metric_config(config, options);
        result.diagnostics.insert(result.diagnostics.begin(), settings.diagnostics().begin(),
                                  settings.diagnostics().end());
    }
    report(result.diagnostics, arguments.common);
    if (!arguments.export_folder.empty()) {
        check_outputs(files_of(arguments).outputs, sources_of(result));
        save_xlml_rows(arguments.export_folder, to_xlml_rows(result, arguments.job_id),
                       config.dataset_name);
    }
    print(result, arguments);
}

void define_metrics(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<metrics_arguments>();
    command
        .add_option("paths", arguments->paths,
                    "Logs, event files, profiles or folders of them; local or gs://")
        ->type_name("PATH");
    command.add_option("--config", arguments->config, "A metric config, in place of paths")
        ->type_name("FILE");
    command.add_option("--run-folder", arguments->run_folder, "The config's ${GCS_OUTPUT}")
        ->type_name("PATH");
    command
        .add_option("--aggregate", arguments->aggregate, "last (the default), average or median")
        ->type_name("HOW");
    add_repeatable(command, "--include", arguments->include, "REGEX",
                   "Only names that start with a match");
    add_repeatable(command, "--exclude", arguments->exclude, "REGEX",
                   "No names that start with a match");
    command.add_option("--warmup-steps", arguments->warmup_steps, "Leave out the steps below N")
        ->type_name("N")
        ->check(whole_number_from(0));
    command
        .add_option("--resume", arguments->resume,
                    "Steps logged again: drop_abandoned (the default), keep_all or replace")
        ->type_name("POLICY");
    command.add_flag("--series", arguments->series, "Give every point");
    command.add_flag("--ignore-checksums", arguments->ignore_checksums,
                     "Do not verify event files");
    command
        .add_option("--export", arguments->export_folder, "Write XLML's rows there, for `bq load`")
        ->type_name("FOLDER");
    command
        .add_option("--job-id", arguments->job_id, "The base of the rows' ids (default: random)")
        ->type_name("ID");
    add_common(command, arguments->common);
    command.footer("Example: runlens metrics out/tensorboard --aggregate median --include 'perf/'");
    command.callback(
        [arguments] { guarded(files_of(*arguments), [&] { run_metrics(*arguments); }); });
}

} // namespace

answer answer_metrics(metrics_arguments const& arguments) {
    auto const result = runlens::collect_metrics(arguments.paths, metrics_options_from(arguments));
    if (arguments.common.strict) {
        throw_if_any(result.diagnostics);
    }
    return {runlens::to_value(result), to_text(result)};
}

command metrics_command() {
    return {"metrics", "Collect a run's numbers", define_metrics};
}

} // namespace cli
