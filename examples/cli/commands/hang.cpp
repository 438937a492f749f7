#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "results.hpp"

#include <runlens/format/json.hpp>
#include <runlens/report/hang_text.hpp>
#include <runlens/run/explain_hang.hpp>

namespace cli {
namespace {

runlens::hang_report hang_report_for(hang_arguments const& arguments) {
    std::vector<std::filesystem::path> paths{arguments.paths.begin(), arguments.paths.end()};
    for (auto const& settings : {arguments.rank_table, arguments.config}) {
        if (!settings.empty()) {
            paths.emplace_back(settings);
        }
    }
    return runlens::explain_hang(paths, {arguments.world_size, arguments.threads,
                                         arguments.common.strict, limits_from(arguments.common)});
}

void run_hang(hang_arguments const& arguments) {
    auto const result = hang_report_for(arguments);
    warn(result.diagnostics, arguments.common);
    print_as(arguments.common.format,
             {[&] { return present(result, arguments.top); },
              [&] { return runlens::to_json(result, {.one_line_from_depth = 3}) + '\n'; },
              [&] { return hang_table(result); }});
}

void define_hang(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<hang_arguments>();
    command
        .add_option("paths", arguments->paths, "Flight-recorder dumps, or folders that hold them")
        ->type_name("PATH")
        ->required();
    command
        .add_option("--rank-table", arguments->rank_table, "Gives each culprit's server and device")
        ->type_name("FILE")
        ->check(CLI::ExistingFile.description(""));
    command.add_option("--config", arguments->config, "Gives its place in the parallel layout")
        ->type_name("FILE")
        ->check(CLI::ExistingFile.description(""));
    command
        .add_option("--world-size", arguments->world_size,
                    "The ranks of the job, if no dump lists them")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_option("--top", arguments->top, "The most rows of waits (default: 10)")
        ->type_name("N")
        ->check(whole_number_from(1));
    add_threads(command, arguments->threads);
    add_common(command, arguments->common, output_format::html);
    command.footer("Example: runlens hang dumps --rank-table hccl.json");
    command.callback([arguments] { guarded({arguments->paths}, [&] { run_hang(*arguments); }); });
}

} // namespace

answer answer_hang(hang_arguments const& arguments) {
    auto const result = hang_report_for(arguments);
    return {runlens::to_value(result), to_text(result)};
}

command hang_command() {
    return {"hang", "Name the ranks that stopped a job", define_hang};
}

} // namespace cli
