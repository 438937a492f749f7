#include "command_files.hpp"
#include "commands.hpp"
#include "config_source.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "reading.hpp"
#include "results.hpp"
#include "team.hpp"
#include "view_help.hpp"

#include <runlens/config/read_layout.hpp>
#include <runlens/device/rank_table.hpp>
#include <runlens/format/json.hpp>
#include <runlens/job/export/export_aligned.hpp>
#include <runlens/job/export/export_trace.hpp>
#include <runlens/job/job_traces.hpp>
#include <runlens/job/locate_stragglers.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/report/replay_text.hpp>
#include <runlens/report/text/trace_tables.hpp>
#include <runlens/report/trace_text.hpp>

#include <algorithm>
#include <filesystem>

namespace cli {
namespace {

/// The critical path is of the whole job and takes a replay, so it is no `trace_view`, and not
/// among `all`.
constexpr std::string_view path_view = "critical_path";

bool shows_path(trace_arguments const& arguments) {
    return std::ranges::count(arguments.views, path_view) > 0;
}

/// Events are streamed, and so are no part of a summary.
bool shows_events(trace_arguments const& arguments) {
    return std::ranges::any_of(arguments.views, [](std::string const& name) {
        return name == "events" || name == "host_events";
    });
}

std::vector<runlens::trace_view> views_from(trace_arguments const& arguments) {
    std::vector<runlens::trace_view> views;
    for (auto const& name : arguments.views) {
        if (name == "all") {
            for (auto const& entry : runlens::enumerators<runlens::trace_view>) {
                views.push_back(entry.first);
            }
        } else if (name != path_view) {
            views.push_back(choice_from<runlens::trace_view>(
                "--show", name, ", critical_path, events, host_events, all"));
        }
    }
    if (arguments.common.format == output_format::csv &&
        views.size() + (shows_path(arguments) ? 1 : 0) > 1) {
        throw_bad_value("--show", "a CSV file holds one table; choose one view");
    }
    return views;
}

runlens::summary_options summary_options_from(trace_arguments const& arguments,
                                              status_line& status) {
    auto options = options_from(arguments, status);
    auto const views = views_from(arguments);
    options.views = {views.begin(), views.end()};
    options.straggler_share =
        arguments.straggler_percent.value_or(options.straggler_share * 100) / 100;
    return options;
}

struct trace_result {
    runlens::trace_summary summary;
    std::optional<runlens::critical_path> path{};
    std::vector<runlens::trace_mark> marks{};
};

/// Nothing in the processes of a team that are not the first.
std::optional<trace_result> analyse(trace_arguments const& arguments) {
    std::vector<std::filesystem::path> const paths{arguments.paths.begin(), arguments.paths.end()};
    status_line status;
    auto const options = summary_options_from(arguments, status);
    if (!shows_path(arguments)) {
        auto const& loaded = arguments.reading.loaded;
        auto summary = loaded ? runlens::summarize_job(loaded->traces, options)
                              : summarize_in_team(paths, options);
        return summary ? std::optional{trace_result{std::move(*summary)}} : std::nullopt;
    }
    auto const graph = replay_of(arguments.paths, arguments.reading, options);
    if (!graph) {
        return std::nullopt;
    }
    trace_result result{graph->summary(), runlens::find_critical_path(*graph)};
    if (!arguments.export_file.empty()) {
        result.marks = runlens::mark_critical_path(*graph);
    }
    return result;
}

boost::json::value value_of(trace_result const& result) {
    auto whole = runlens::to_value(result.summary);
    if (result.path) {
        whole.as_object()[path_view] = runlens::to_value(*result.path);
    }
    return whole;
}

runlens::table table_of(trace_result const& result, trace_arguments const& arguments) {
    auto const views = views_from(arguments);
    auto const view = views.empty() ? runlens::trace_view::devices : views.front();
    return result.path ? runlens::to_table(result.path->rows) : view_table(result.summary, view);
}

runlens::presentation presented(trace_result const& result, trace_arguments const& arguments) {
    constexpr std::size_t path_rows = 15;
    auto const views = views_from(arguments);
    bool const verbose = arguments.common.verbose;
    auto path = result.path ? present(*result.path, arguments.top.value_or(path_rows), verbose)
                            : runlens::presentation{};
    if (result.path && views.empty()) {
        return path;
    }
    auto shown = present(result.summary, {views, arguments.top, verbose});
    shown.sections.insert(shown.sections.end(), path.sections.begin(), path.sections.end());
    return shown;
}

/// The flags given that choose a part of each trace.
std::vector<char const*> flags_within_a_trace(reading_arguments const& reading) {
    std::vector<char const*> flags;
    for (auto const& [flag, is_given] : {std::pair{"--steps", !reading.steps.empty()},
                                         {"--window", !reading.window.empty()},
                                         {"--annotation", !reading.annotation.empty()}}) {
        if (is_given) {
            flags.push_back(flag);
        }
    }
    return flags;
}

void warn_of_unused_flags(trace_arguments const& arguments, runlens::trace_summary const& summary) {
    auto const views = views_from(arguments);
    warn_if_unused(!arguments.sequence_operator.empty() &&
                       std::ranges::count(views, runlens::trace_view::sequences) == 0,
                   "--operator", "without --show sequences");
    warn_if_unused(arguments.top && (arguments.common.format == output_format::json ||
                                     arguments.common.format == output_format::csv),
                   "--top", "in JSON or CSV, which have every row");
    for (auto const* const flag : flags_within_a_trace(arguments.reading)) {
        warn_if_unused(!arguments.export_file.empty(), flag,
                       "to the export, which has whole traces");
    }
    for (auto const& [flag, is_given] :
         {std::pair{"--rank-table", !arguments.rank_table.empty()},
          {"--config", !arguments.config.empty()},
          {"--straggler-percent", arguments.straggler_percent.has_value()}}) {
        warn_if_unused(is_given && summary.ranks.size() == 1 && arguments.reading.ranks.empty(),
                       flag, "for a single trace");
    }
}

/// One file is exported whole, and nothing is summarised.
void export_one_trace(trace_arguments const& arguments, runlens::read_options const& reading) {
    auto const flags = flags_within_a_trace(arguments.reading);
    if (!flags.empty() || !arguments.reading.ranks.empty()) {
        throw_usage(std::string{flags.empty() ? "--ranks" : flags.front()} +
                    " cannot apply: --export writes the whole of one trace");
    }
    warn_if_unused(!arguments.views.empty(), "--show",
                   "with --export, which writes the whole trace");
    print_diagnostics(
        runlens::export_trace(arguments.paths.front(), arguments.export_file, reading));
}

/// Applies `--rank-table` and `--config`.
void apply_places(runlens::trace_summary& summary, trace_arguments const& arguments) {
    if (!arguments.rank_table.empty()) {
        auto const table =
            runlens::load_rank_table(arguments.rank_table, limits_from(arguments.common));
        report(table.diagnostics, arguments.common);
        runlens::locate_stragglers(summary, table.registry);
    }
    if (!arguments.config.empty()) {
        auto const settings = load_source({.file = arguments.config}, arguments.common);
        report(settings.diagnostics(), arguments.common);
        runlens::locate_stragglers(summary,
                                   read_layout(settings, {.world_size = summary.world_size}));
    }
}

command_files files_of(trace_arguments const& arguments) {
    constexpr char const* export_mark = R"("runlens_export")";
    command_files files{arguments.paths, {{"--export", arguments.export_file, export_mark}}};
    files.inputs.insert(files.inputs.end(), {arguments.rank_table, arguments.config});
    return files;
}

void run_trace(trace_arguments const& arguments) {
    if (shows_events(arguments)) {
        print_events(arguments);
        return;
    }
    status_line unused;
    auto const reading = options_from(arguments, unused).job.read;
    auto const& first = arguments.paths.front();
    bool const exports_one_file = !arguments.export_file.empty() && arguments.paths.size() == 1 &&
                                  !std::filesystem::is_directory(first);
    if (exports_one_file && !shows_path(arguments)) {
        export_one_trace(arguments, reading);
        return;
    }
    auto result = analyse(arguments);
    if (!result) {
        return;
    }
    apply_places(result->summary, arguments);
    if (exports_one_file) {
        runlens::export_trace(first, arguments.export_file, reading, {}, result->marks);
    } else if (!arguments.export_file.empty()) {
        runlens::export_aligned(result->summary, arguments.export_file, reading, {}, result->marks);
    }
    warn_of_unused_flags(arguments, result->summary);
    warn(result->summary.diagnostics, arguments.common,
         result->path ? std::vector<runlens::trace_view>{} : views_from(arguments));
    if (!takes_standard_output(files_of(arguments))) {
        print_as(arguments.common.format,
                 {[&] { return presented(*result, arguments); },
                  [&] { return runlens::to_json(value_of(*result)) + '\n'; },
                  [&] { return table_of(*result, arguments); }});
    }
}

void define_trace(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<trace_arguments>();
    add_trace_paths(command, arguments->paths);
    add_common(command, arguments->common, output_format::html);
    add_repeatable(command, "--show", arguments->views, "VIEW,...", help_on_views())
        ->delimiter(',');
    command.add_flag_callback(
        "--help-views",
        [] {
            print_result(help_on_every_view());
            throw CLI::Success{};
        },
        "Say what each view shows");
    command.add_option("--top", arguments->top, "The most rows of a text table")
        ->type_name("N")
        ->check(whole_number_from(1));
    command
        .add_option("--names", arguments->names,
                    "Group kernels by this name (default: short in text, else full)")
        ->check(CLI::IsMember({"full", "short"}));
    command
        .add_option("--operator", arguments->sequence_operator,
                    "Seek sequences under names that contain TEXT")
        ->type_name("TEXT");
    command
        .add_option("--export", arguments->export_file,
                    "Write one repaired trace, or several aligned, for Perfetto")
        ->type_name("FILE");
    command
        .add_option("--rank-table", arguments->rank_table, "Name stragglers' servers and devices")
        ->type_name("FILE");
    command.add_option("--config", arguments->config, "Name stragglers' parallel coordinates")
        ->type_name("FILE");
    command
        .add_option("--straggler-percent", arguments->straggler_percent,
                    "The least cost that matters (default: 2)")
        ->type_name("N")
        ->check(CLI::Range(0.0, 100.0).description(""));
    add_reading(command, arguments->reading);
    add_peaks(command, arguments->reading);
    command.footer("Example: runlens trace out/traces --show kernels --top 20");
    command.callback(
        [arguments] { guarded(files_of(*arguments), [&] { run_trace(*arguments); }); });
}

} // namespace

answer answer_trace(trace_arguments const& arguments) {
    if (shows_events(arguments)) {
        throw_bad_value("--show", "events are no part of a summary; read_trace gives them");
    }
    auto result = analyse(arguments).value();
    apply_places(result.summary, arguments);
    return {value_of(result), to_text(presented(result, arguments))};
}

command trace_command() {
    return {.name = "trace",
            .summary = "Show where the GPU time of a job went",
            .define = define_trace,
            .is_shared_under_mpi = true};
}

} // namespace cli
