#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "gates.hpp"
#include "reading.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/report/diff_text.hpp>
#include <runlens/report/html.hpp>
#include <runlens/run/diff_runs.hpp>
#include <runlens/run/record/detail/check_selection.hpp>

namespace cli {
namespace {

command_files files_of(diff_arguments const& arguments) {
    return {{arguments.before, arguments.after}, {{"--html", arguments.html, page_mark}}};
}

std::string formatted(runlens::run_diff const& result, diff_arguments const& arguments) {
    switch (arguments.common.format) {
    case output_format::json:
        return runlens::to_json(result, {.non_finite_as_null = true}) + '\n';
    case output_format::csv:
        return to_csv(diff_table(result));
    case output_format::markdown:
        return to_markdown(result, {.top = arguments.top});
    default:
        return to_text(result, {.top = arguments.top});
    }
}

runlens::diff_options diff_options_from(diff_arguments const& arguments) {
    return {choice_from<runlens::aggregation>("--aggregate", arguments.aggregate),
            gates_from(arguments.gates), arguments.ignore_noise};
}

int run_diff(diff_arguments const& arguments) {
    auto const options = diff_options_from(arguments);
    warn_if_unused(arguments.ignore_noise && arguments.gates.empty(), "--ignore-noise",
                   "without --fail-if");
    bool const has_every_row = arguments.common.format != output_format::text &&
                               arguments.common.format != output_format::markdown;
    warn_if_unused(has_every_row && arguments.top != diff_arguments{}.top, "--top",
                   "in JSON, CSV or HTML, whose tables are not cut to it");
    auto const before =
        read_run(arguments.before, arguments.reading, arguments.common, run_detail::figures).record;
    auto const after =
        read_run(arguments.after, arguments.reading, arguments.common, run_detail::figures).record;
    auto const result = diff_runs(before, after, options);
    warn(result.diagnostics, arguments.common);
    if (!arguments.html.empty()) {
        runlens::write_file(arguments.html, to_html(result, before, after));
    }
    if (!takes_standard_output(files_of(arguments))) {
        print_result(arguments.common.format == output_format::html ? to_html(result, before, after)
                                                                    : formatted(result, arguments));
    }
    return exit_status_for(result.gates);
}

void define_diff(CLI::App& command, invocation& call) {
    auto const arguments = std::make_shared<diff_arguments>();
    command.add_option("before", arguments->before, "A run's folder, a saved record or a trace")
        ->type_name("PATH")
        ->required();
    command.add_option("after", arguments->after, "The run to hold against it")
        ->type_name("PATH")
        ->required();
    add_repeatable(command, "--fail-if", arguments->gates, "GATE",
                   "Exit with 1 on a change past this limit and past the noise,\nsuch as "
                   "'step_time>+5%', 'accuracy<-0.01', 'kernel:gemm>+10%',\n"
                   "'operator:aten::mm>+1ms', 'peak_memory>+500MB' or 'memory:activations>+10%'");
    command.add_flag("--ignore-noise", arguments->ignore_noise,
                     "Judge gates by their limits alone");
    command
        .add_option("--aggregate", arguments->aggregate,
                    "Of each metric: last (the default), average or median")
        ->type_name("HOW");
    command.add_option("--top", arguments->top, "The most rows of a table (default: 10)")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_option("--html", arguments->html, "Also write a page to look at")
        ->type_name("FILE");
    add_common(command, arguments->common, output_format::html);
    add_reading(command, arguments->reading);
    command.footer(
        "Example: runlens diff baseline out --fail-if 'step_time>+5%' --format markdown");
    command.callback([arguments, &call] {
        guarded(files_of(*arguments), [&] { call.exit_status = run_diff(*arguments); });
    });
}

} // namespace

answer answer_diff(runlens::run_record const& before, runlens::run_record const& after,
                   diff_arguments const& arguments) {
    status_line unused;
    auto const reading = options_from(arguments.reading, arguments.common, unused);
    runlens::detail::check_selection(before, reading);
    runlens::detail::check_selection(after, reading);
    auto const result = diff_runs(before, after, diff_options_from(arguments));
    auto whole = runlens::to_value(result);
    if (!result.gates.empty()) {
        whole.as_object()["verdict"] = runlens::to_value(overall_verdict(result));
    }
    return {std::move(whole), to_text(result),
            [result, before, after] { return to_html(result, before, after); }};
}

command diff_command() {
    return {"diff", "Compare two runs, and fail on a regression", define_diff};
}

} // namespace cli
