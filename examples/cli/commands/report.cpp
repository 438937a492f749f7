#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "reading.hpp"
#include "results.hpp"

#include <runlens/report/html.hpp>
#include <runlens/report/record_text.hpp>
#include <runlens/run/record_file.hpp>

namespace cli {
namespace {

command_files files_of(report_arguments const& arguments) {
    constexpr char const* record_mark = R"("runlens_run_record")";
    return {{arguments.path},
            {{"--output", arguments.output, record_mark}, {"--html", arguments.html, page_mark}}};
}

void run_report(report_arguments const& arguments) {
    bool const prints_page = arguments.common.format == output_format::html;
    auto const explored = read_run(arguments.path, arguments.reading, arguments.common,
                                   arguments.html.empty() && !prints_page ? run_detail::advice
                                                                          : run_detail::timeline);
    auto const& run = explored.record;
    warn(run.diagnostics, arguments.common);
    if (!arguments.output.empty()) {
        save_record(arguments.output, run);
    }
    if (!arguments.html.empty()) {
        runlens::write_file(arguments.html, to_html(explored));
    }
    if (takes_standard_output(files_of(arguments))) {
        return;
    }
    if (prints_page) {
        print_result(to_html(explored));
    } else {
        print_as(arguments.common.format,
                 {[&] { return present(run, arguments.common.verbose); },
                  [&] { return record_json(run); }, [&] { return record_table(run); }});
    }
}

void define_report(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<report_arguments>();
    command
        .add_option("run", arguments->path, "A run's folder, one of its files, or a saved record")
        ->type_name("PATH")
        ->required();
    command.add_option("--html", arguments->html, "Also write a page to look at")
        ->type_name("FILE");
    command.add_option("--output", arguments->output, "Also save the record, as JSON")
        ->type_name("FILE");
    add_common(command, arguments->common, output_format::html);
    add_reading(command, arguments->reading);
    add_peaks(command, arguments->reading);
    command.footer("Example: runlens report out --html report.html --output record.json");
    command.callback(
        [arguments] { guarded(files_of(*arguments), [&] { run_report(*arguments); }); });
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

command report_command() {
    return {"report", "Join all that a run left into one record", define_report};
}

} // namespace cli
