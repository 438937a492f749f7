#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "reading.hpp"
#include "results.hpp"

#include <runlens/format/json.hpp>
#include <runlens/memory/predict_fit.hpp>
#include <runlens/replay/predict.hpp>
#include <runlens/report/replay_text.hpp>

#include <algorithm>
#include <iterator>
#include <optional>

namespace cli {
namespace {

/// Nothing in the processes of a team that are not the first.
std::optional<runlens::prediction> prediction_for(replay_arguments const& arguments) {
    std::vector<runlens::job_change> changes;
    for (auto const& text : arguments.changes) {
        std::ranges::copy(runlens::parse_changes(text), std::back_inserter(changes));
    }
    auto const graph =
        read_replay(arguments, {}, std::ranges::any_of(changes, runlens::uses_shapes));
    if (!graph) {
        return std::nullopt;
    }
    auto result = runlens::predict(*graph, changes);
    predict_fit(result, *graph, {arguments.paths.begin(), arguments.paths.end()},
                limits_from(arguments.common));
    return result;
}

void run_predict(replay_arguments const& arguments) {
    auto const found = prediction_for(arguments);
    if (!found) {
        return;
    }
    auto const& result = *found;
    warn(result.diagnostics, arguments.common);
    print_as(arguments.common.format, {[&] { return present(result, arguments.top); },
                                       [&] { return runlens::to_json(result) + '\n'; },
                                       [&] { return prediction_table(result); }});
    if (result.declined && !result.changes.empty()) {
        throw runlens::error{runlens::error_code::unsupported,
                             "cannot predict: " + *result.declined};
    }
}

void define_predict(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<replay_arguments>();
    add_repeatable(command, "--change", arguments->changes, "CHANGE",
                   "Changes combine. F is a factor on time, so 0.5 is twice as fast:\n"
                   "  kernel:TEXT=F     Device events whose name contains TEXT\n"
                   "  category:NAME=F   Those of a category, such as matmul\n"
                   "  host:TEXT=F       The host's work in ranges whose name contains TEXT\n"
                   "  communication=F   Transfers\n"
                   "  rank:N=typical    Rank N works as fast as its peers\n"
                   "  no_sync:TEXT      Synchronising calls in such ranges do not wait\n"
                   "  graphs            One launch between synchronising calls\n"
                   "  precision=FORMAT  Autocast to bf16 or fp16, or products in tf32\n"
                   "  compile           Light kernels are fused, as by torch.compile\n"
                   "  attention=fused   Attention runs in fused kernels\n"
                   "  optimizer=fused   So does the optimizer\n"
                   "  batch=F           The batch is F times as large\n"
                   "  device=NAME       The work runs on another GPU, such as H100");
    command.add_option("--top", arguments->top, "The most rows of the text table (default: 8)")
        ->type_name("N")
        ->check(whole_number_from(1));
    add_trace_paths(command, arguments->paths);
    add_common(command, arguments->common, output_format::html);
    add_reading(command, arguments->reading);
    add_peaks(command, arguments->reading);
    command.footer("Example: runlens predict out/traces --change category:matmul=0.5 --change "
                   "communication=0.8");
    command.callback(
        [arguments] { guarded({arguments->paths}, [&] { run_predict(*arguments); }); });
}

} // namespace

answer answer_predict(replay_arguments const& arguments) {
    auto const result = prediction_for(arguments).value();
    return {runlens::to_value(result), runlens::to_text(result, arguments.top)};
}

command predict_command() {
    return {.name = "predict",
            .summary = "Replay a job to see what a change would gain",
            .define = define_predict,
            .is_shared_under_mpi = true};
}

} // namespace cli
