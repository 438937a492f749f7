#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "reading.hpp"
#include "results.hpp"

#include <runlens/format/json.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/report/advice_text.hpp>

namespace cli {
namespace {

runlens::job_advice advice_for(replay_arguments const& arguments) {
    return runlens::advise(read_replay(arguments, {runlens::trace_view::efficiency}));
}

void run_advise(replay_arguments const& arguments) {
    auto const result = advice_for(arguments);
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
    auto const result = advice_for(arguments);
    return {runlens::to_value(result), runlens::to_text(result)};
}

command advise_command() {
    return {"advise", "Say what to change, and what it would gain", define_advise};
}

} // namespace cli
