#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "reading.hpp"
#include "results.hpp"

#include <runlens/format/json.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/report/advice_text.hpp>

#include <optional>

namespace cli {
namespace {

std::optional<runlens::replay_graph> graph_for(replay_arguments const& arguments) {
    return read_replay(arguments, {runlens::trace_view::efficiency});
}

void run_advise(replay_arguments const& arguments) {
    auto const graph = graph_for(arguments);
    if (!graph) {
        return;
    }
    auto const result = runlens::advise(*graph);
    warn(result.diagnostics, arguments.common);
    print_as(arguments.common.format,
             {[&] { return present(result); }, [&] { return runlens::to_json(result) + '\n'; },
              [&] { return runlens::to_table(result.advice); }});
}

void define_advise(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<replay_arguments>();
    add_trace_paths(command, arguments->paths);
    add_common(command, arguments->common, output_format::html);
    add_reading(command, arguments->reading);
    add_peaks(command, arguments->reading);
    command.footer("Example: runlens advise out/traces");
    command.callback([arguments] { guarded({arguments->paths}, [&] { run_advise(*arguments); }); });
}

} // namespace

answer answer_advise(replay_arguments const& arguments) {
    auto const result = runlens::advise(graph_for(arguments).value());
    return {runlens::to_value(result), runlens::to_text(result)};
}

command advise_command() {
    return {.name = "advise",
            .summary = "Say what to change, and what it would gain",
            .define = define_advise,
            .is_shared_under_mpi = true};
}

} // namespace cli
