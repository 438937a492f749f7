#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "results.hpp"

#include <runlens/format/json.hpp>
#include <runlens/format/units.hpp>
#include <runlens/memory/explain_memory.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/memory_text.hpp>

#include <cmath>

namespace cli {
namespace {

runlens::memory_report memory_report_for(memory_arguments const& arguments) {
    constexpr double most_bytes = 1e18;
    runlens::memory_options options{.batch_size = arguments.batch_size,
                                    .threads = arguments.threads,
                                    .strict = arguments.common.strict,
                                    .limits = limits_from(arguments.common)};
    for (auto const& text : arguments.changes) {
        options.changes.push_back(runlens::parse_memory_change(text));
    }
    if (arguments.fit) {
        auto const bytes = runlens::parse_bytes(*arguments.fit);
        if (!bytes || *bytes < 1 || *bytes > most_bytes) {
            throw_bad_value("--fit", "'" + *arguments.fit + "' is no size, such as 80GB or 24GiB");
        }
        options.fit_bytes = std::llround(*bytes);
    }
    return runlens::explain_memory(
        std::vector<std::filesystem::path>{arguments.paths.begin(), arguments.paths.end()},
        options);
}

void run_memory_command(memory_arguments const& arguments) {
    auto const result = memory_report_for(arguments);
    warn(result.diagnostics, arguments.common);
    print_as(arguments.common.format, {[&] { return present(result, arguments.top); },
                                       [&] { return runlens::to_json(result) + '\n'; },
                                       [&] { return memory_table(result); }});
    auto const& predicted = gravest_device(result.devices).prediction;
    if (predicted && predicted->declined && (arguments.fit || !arguments.changes.empty())) {
        throw runlens::error{runlens::error_code::unsupported,
                             "cannot predict: " + *predicted->declined};
    }
}

void define_memory(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<memory_arguments>();
    command.add_option("paths", arguments->paths, "Memory snapshots, or folders that hold them")
        ->type_name("PATH")
        ->required();
    add_repeatable(command, "--change", arguments->changes, "CHANGE",
                   "Predict the peak after a change. Changes combine:\n"
                   "  batch=F        The batch is F times as large\n"
                   "  checkpoint     Each layer is recomputed in the backward pass\n"
                   "  checkpoint=N   Each of N equal parts is\n"
                   "  shard=N        Weights and their state are split over N ranks\n"
                   "  expandable     The allocator uses expandable segments");
    command
        .add_option("--fit", arguments->fit, "Find the largest batch for this memory, such as 80GB")
        ->type_name("SIZE");
    command
        .add_option("--batch-size", arguments->batch_size,
                    "The recorded batch, so that the largest is given in samples")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_option("--top", arguments->top, "The most rows of a table (default: 10)")
        ->type_name("N")
        ->check(whole_number_from(1));
    add_threads(command, arguments->threads);
    add_common(command, arguments->common, output_format::html);
    command.footer("Example: runlens memory snapshot.pickle --change checkpoint --fit 80GB");
    command.callback(
        [arguments] { guarded({arguments->paths}, [&] { run_memory_command(*arguments); }); });
}

} // namespace

answer answer_memory(memory_arguments const& arguments) {
    auto const result = memory_report_for(arguments);
    return {runlens::to_value(result), to_text(result),
            [result] { return to_html(present(result)); }};
}

command memory_command() {
    return {"memory", "Say who holds the memory, why it ran out and what would fit", define_memory};
}

} // namespace cli
