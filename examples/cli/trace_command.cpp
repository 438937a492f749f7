#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "reading_options.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/job/export/export_aligned.hpp>
#include <runlens/job/export/export_trace.hpp>
#include <runlens/job/process_team.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/replay/critical_path.hpp>
#include <runlens/report/text/replay_text.hpp>
#include <runlens/report/text/trace_tables.hpp>
#include <runlens/report/text/trace_text.hpp>

namespace cli {
namespace {

/// It is of the whole job and takes a replay, so it is no `trace_view`, and not among `all`.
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
        throw_usage("--show: a CSV file holds one table; choose one view");
    }
    return views;
}

runlens::summary_options options_from(trace_arguments const& arguments, status_line& status) {
    runlens::summary_options options{job_options_from(arguments.reading, arguments.common, status),
                                     analysis_options_from(arguments)};
    auto const views = views_from(arguments);
    options.views = {views.begin(), views.end()};
    options.straggler_share =
        arguments.straggler_percent.value_or(options.straggler_share * 100) / 100;
    options.ranks = numbers_from("--ranks", arguments.ranks);
    options.reads_all_ranks = arguments.read_all;
    return options;
}

struct trace_result {
    runlens::trace_summary summary;
    std::optional<runlens::critical_path> path{};
    std::vector<runlens::trace_mark> marks{};
};

/// Nothing in the processes of a team that are not the first. That one builds a replay alone.
std::optional<trace_result> analyse(trace_arguments const& arguments) {
    std::vector<std::filesystem::path> const paths{arguments.paths.begin(), arguments.paths.end()};
    status_line status;
    auto const options = options_from(arguments, status);
    auto const team = join_team();
    if (!shows_path(arguments)) {
        auto summary = summarize_with(team.get(), paths, options);
        return summary ? std::optional{trace_result{std::move(*summary)}} : std::nullopt;
    }
    if (team && team->index() != 0) {
        return std::nullopt;
    }
    auto const graph = runlens::build_replay(paths, options);
    trace_result result{graph.summary(), runlens::find_critical_path(graph)};
    if (!arguments.export_file.empty()) {
        result.marks = runlens::mark_critical_path(graph);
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

std::string formatted(trace_result const& result, trace_arguments const& arguments,
                      output_format format) {
    auto const& [summary, path, marks] = result;
    auto const views = views_from(arguments);
    if (format == output_format::json) {
        return runlens::to_json(value_of(result)) + '\n';
    }
    if (format == output_format::csv) {
        auto const view = views.empty() ? runlens::trace_view::devices : views.front();
        return runlens::to_csv(path ? runlens::to_table(path->rows) : view_table(summary, view));
    }
    std::string text;
    if (!path || !views.empty()) {
        text =
            runlens::to_text(summary, {.views = views, .top = arguments.top}) + (path ? "\n" : "");
    }
    if (path) {
        text += arguments.top ? runlens::to_text(*path, *arguments.top) : runlens::to_text(*path);
    }
    return text;
}

void warn_of_unused_flags(trace_arguments const& arguments, runlens::trace_summary const& summary) {
    auto const views = views_from(arguments);
    warn_if_unused(!arguments.sequence_operator.empty() &&
                       std::ranges::count(views, runlens::trace_view::sequences) == 0,
                   "--operator", "without --show sequences");
    warn_if_unused(arguments.top && arguments.common.format != output_format::text, "--top",
                   "in JSON or CSV, which have every row");
    for (auto const& [flag, is_given] :
         {std::pair{"--rank-table", !arguments.rank_table.empty()},
          {"--config", !arguments.config.empty()},
          {"--straggler-percent", arguments.straggler_percent.has_value()}}) {
        warn_if_unused(is_given && summary.ranks.size() == 1 && arguments.ranks.empty(), flag,
                       "for a single trace");
    }
}

/// One file is exported whole, and nothing is summarised.
void export_one_trace(trace_arguments const& arguments, runlens::read_options const& reading) {
    for (auto const& [flag, is_given] : {std::pair{"--show", !arguments.views.empty()},
                                         {"--ranks", !arguments.ranks.empty()},
                                         {"--steps", !arguments.steps.empty()},
                                         {"--window", !arguments.window.empty()},
                                         {"--annotation", !arguments.annotation.empty()}}) {
        warn_if_unused(is_given, flag, "with --export, which writes the whole trace");
    }
    print_diagnostics(
        runlens::export_trace(arguments.paths.front(), arguments.export_file, reading));
}

} // namespace

std::string help_on_views() {
    std::string help = "Tables in place of the overview, or all:";
    for (auto const& [view, name] : runlens::enumerators<runlens::trace_view>) {
        help += fmt::format("\n  {:<18} {}", name, describe_view(view));
    }
    for (auto const& [name, text] :
         {std::pair{"critical_path", "What the job waited for, across ranks; not among all"},
          {"events", "Each device event, with its launch and operator; only alone"},
          {"host_events", "Each host range; only alone"}}) {
        help += fmt::format("\n  {:<18} {}", name, text);
    }
    return help;
}

answer answer_trace(trace_arguments const& arguments) {
    if (shows_events(arguments)) {
        throw_usage("--show: events are no part of a summary; read_trace gives them");
    }
    auto result = analyse(arguments).value();
    locate_stragglers(result.summary, arguments);
    return {value_of(result), formatted(result, arguments, output_format::text)};
}

void run_trace(trace_arguments const& arguments) {
    if (shows_events(arguments)) {
        print_events(arguments);
        return;
    }
    status_line unused;
    auto const reading = job_options_from(arguments.reading, arguments.common, unused).read;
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
    locate_stragglers(result->summary, arguments);
    if (exports_one_file) {
        runlens::export_trace(first, arguments.export_file, reading, {}, result->marks);
    } else if (!arguments.export_file.empty()) {
        runlens::export_aligned(result->summary, arguments.export_file, reading, {}, result->marks);
    }
    warn_of_unused_flags(arguments, result->summary);
    print_diagnostics(result->summary.diagnostics);
    if (!takes_standard_output(files_of(arguments))) {
        print_result(formatted(*result, arguments, arguments.common.format));
    }
}

} // namespace cli
