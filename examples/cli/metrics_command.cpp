#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"

#include <runlens/config/config.hpp>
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

runlens::metrics_options options_from(metrics_arguments const& arguments) {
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

} // namespace

answer answer_metrics(metrics_arguments const& arguments) {
    auto const result = runlens::collect_metrics(arguments.paths, options_from(arguments));
    if (arguments.common.strict) {
        throw_if_any(result.diagnostics);
    }
    return {runlens::to_value(result), to_text(result)};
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
    auto const options = options_from(arguments);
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
        if (config.tensorboard_summary && !arguments.aggregate &&
            !settings.contains("tensorboard_summary.aggregation_strategy")) {
            result.diagnostics.push_back(
                {"aggregation_assumed",
                 arguments.config + ": tensorboard_summary has no "
                                    "aggregation_strategy, which XLML requires; `last` is used"});
        }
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

} // namespace cli
