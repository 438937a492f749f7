#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"

#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/io/atomic_file.hpp>
#include <runlens/report/diff_text.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/text/record_text.hpp>
#include <runlens/run/diff_runs.hpp>
#include <runlens/run/record_file.hpp>

namespace cli {
namespace {

std::string formatted(runlens::run_record const& run, output_format format) {
    switch (format) {
    case output_format::json:
        return record_json(run);
    case output_format::csv:
        return to_csv(record_table(run));
    default:
        return to_text(run);
    }
}

std::string formatted(runlens::run_diff const& result, diff_arguments const& arguments) {
    switch (arguments.format) {
    case diff_format::json:
        return runlens::to_json(result, {.non_finite_as_null = true}) + '\n';
    case diff_format::csv:
        return to_csv(diff_table(result));
    case diff_format::markdown:
        return to_markdown(result, {.top = arguments.top});
    default:
        return to_text(result, {.top = arguments.top});
    }
}

runlens::diff_options diff_options_from(diff_arguments const& arguments) {
    runlens::diff_options options{
        .aggregate = choice_from<runlens::aggregation>("--aggregate", arguments.aggregate),
        .ignore_noise = arguments.ignore_noise};
    for (auto const& text : arguments.gates) {
        options.gates.push_back(runlens::parse_gate(text));
    }
    return options;
}

} // namespace

recorded_answer answer_report(report_arguments const& arguments, bool advises) {
    auto const run = std::make_shared<runlens::explored_run const>(
        read_run(arguments.path, arguments.reading, arguments.common,
                 advises ? run_detail::timeline : run_detail::figures));
    return {{runlens::to_value(run->record), to_text(run->record), [run] { return to_html(*run); }},
            {run, &run->record}};
}

void save_report(runlens::run_record const& run, std::string const& path) {
    if (is_input_of(run, run.source, path)) {
        throw_usage(path + ": the record was made from this file; choose another");
    }
    save_record(path, run);
}

answer answer_diff(runlens::run_record const& before, runlens::run_record const& after,
                   diff_arguments const& arguments) {
    auto const result = diff_runs(before, after, diff_options_from(arguments));
    auto whole = runlens::to_value(result);
    if (!result.gates.empty()) {
        whole.as_object()["verdict"] = runlens::to_value(overall_verdict(result));
    }
    return {std::move(whole), to_text(result),
            [result, before, after] { return to_html(result, before, after); }};
}

void run_report(report_arguments const& arguments) {
    auto const explored =
        read_run(arguments.path, arguments.reading, arguments.common,
                 arguments.html.empty() ? run_detail::advice : run_detail::timeline);
    auto const& run = explored.record;
    print_diagnostics(run.diagnostics);
    if (!arguments.output.empty()) {
        save_record(arguments.output, run);
    }
    if (!arguments.html.empty()) {
        runlens::write_file(arguments.html, to_html(explored));
    }
    if (!takes_standard_output(files_of(arguments))) {
        print_result(formatted(run, arguments.common.format));
    }
}

bool run_diff(diff_arguments const& arguments) {
    auto const options = diff_options_from(arguments);
    warn_if_unused(arguments.ignore_noise && arguments.gates.empty(), "--ignore-noise",
                   "without --fail-if");
    bool const has_every_row =
        arguments.format != diff_format::text && arguments.format != diff_format::markdown;
    warn_if_unused(has_every_row && arguments.top != diff_arguments{}.top, "--top",
                   "in JSON, CSV or HTML, whose tables are not cut to it");
    auto const before =
        read_run(arguments.before, arguments.reading, arguments.common, run_detail::figures).record;
    auto const after =
        read_run(arguments.after, arguments.reading, arguments.common, run_detail::figures).record;
    auto const result = diff_runs(before, after, options);
    print_diagnostics(result.diagnostics);
    if (!arguments.html.empty()) {
        runlens::write_file(arguments.html, to_html(result, before, after));
    }
    if (!takes_standard_output(files_of(arguments))) {
        print_result(arguments.format == diff_format::html ? to_html(result, before, after)
                                                           : formatted(result, arguments));
    }
    for (auto const& judged : result.gates) {
        if (judged.verdict == runlens::gate_verdict::not_judged) {
            throw_usage("the gate '" + judged.gate + "' cannot be judged: " + judged.reason);
        }
    }
    return overall_verdict(result) == runlens::gate_verdict::passed;
}

} // namespace cli
