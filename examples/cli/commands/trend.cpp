#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "gates.hpp"
#include "reading.hpp"
#include "results.hpp"

#include <runlens/format/json.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/trend_text.hpp>
#include <runlens/run/follow_runs.hpp>

namespace cli {
namespace {

constexpr std::size_t changes_on_a_page = 500;

command_files files_of(trend_arguments const& arguments) {
    return {arguments.paths, {{"--html", arguments.html, page_mark}}};
}

runlens::run_trend trend_for(trend_arguments const& arguments) {
    status_line unused;
    runlens::trend_options options{
        choice_from<runlens::aggregation>("--aggregate", arguments.aggregate),
        gates_from(arguments.gates),
        {options_from(arguments.reading, arguments.common, unused)}};
    // Runs are read side by side, and one line cannot show the progress of all.
    options.reading.job.on_progress = [&](auto const& /*so_far*/) {
        if (arguments.reading.checkpoint) {
            arguments.reading.checkpoint();
        }
    };
    return runlens::follow_runs({arguments.paths.begin(), arguments.paths.end()}, options);
}

int run_trend_command(trend_arguments const& arguments) {
    auto const result = trend_for(arguments);
    warn(result.diagnostics, arguments.common);
    if (!arguments.html.empty()) {
        runlens::write_file(arguments.html, to_html(present(result, changes_on_a_page)));
    }
    if (!takes_standard_output(files_of(arguments))) {
        print_as(arguments.common.format,
                 {[&] { return present(result, arguments.top); },
                  [&] { return runlens::to_json(result, {.one_line_from_depth = 3}) + '\n'; },
                  [&] { return trend_table(result); }});
    }
    return exit_status_for(result.gates);
}

void define_trend(CLI::App& command, invocation& call) {
    auto const arguments = std::make_shared<trend_arguments>();
    command
        .add_option("runs", arguments->paths,
                    "Runs' folders or records, oldest first; or one folder of them")
        ->type_name("PATH")
        ->required();
    add_repeatable(command, "--fail-if", arguments->gates, "GATE",
                   "Exit with 1 if the newest run is past this limit and past the\nnoise between "
                   "runs, such as 'step_time>+5%'");
    command
        .add_option("--aggregate", arguments->aggregate,
                    "Of each metric: last (the default), average or median")
        ->type_name("HOW");
    command.add_option("--top", arguments->top, "The most changes and figures shown (default: 10)")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_option("--html", arguments->html, "Also write a page with charts")
        ->type_name("FILE");
    add_common(command, arguments->common, output_format::html);
    add_reading(command, arguments->reading);
    command.footer("Example: runlens trend nightly --fail-if 'step_time>+5%' --html trend.html");
    command.callback([arguments, &call] {
        guarded(files_of(*arguments), [&] { call.exit_status = run_trend_command(*arguments); });
    });
}

} // namespace

answer answer_trend(trend_arguments const& arguments) {
    auto const result = trend_for(arguments);
    auto whole = runlens::to_value(result);
    if (!result.gates.empty()) {
        whole.as_object()["verdict"] = runlens::to_value(overall_verdict(result.gates));
    }
    return {std::move(whole), to_text(result),
            [result] { return to_html(present(result, changes_on_a_page)); }};
}

command trend_command() {
    return {"trend", "Find where a history of runs changed, and fail on a regression",
            define_trend};
}

} // namespace cli
