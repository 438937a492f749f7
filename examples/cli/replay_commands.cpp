#include "answers.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "reading_options.hpp"

#include <runlens/core/detail/suggest.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/json.hpp>
#include <runlens/replay/advise.hpp>
#include <runlens/replay/predict.hpp>
#include <runlens/report/advice_text.hpp>
#include <runlens/report/text/replay_text.hpp>

namespace cli {
namespace {

runlens::replay_graph read_replay(replay_arguments const& arguments,
                                  std::set<runlens::trace_view> views = {}) {
    status_line status;
    runlens::summary_options options{job_options_from(arguments.reading, arguments.common, status),
                                     analysis_options_from(arguments.reading), std::move(views)};
    options.analysis.scope.steps = numbers_from("--steps", arguments.steps);
    options.analysis.short_names = arguments.common.format == output_format::text;
    return runlens::build_replay({arguments.paths.begin(), arguments.paths.end()}, options);
}

/// One row, without the lists.
runlens::table figures_of(runlens::prediction const& result) {
    auto figures = runlens::to_value(result).as_object();
    for (auto const* const list : {"schema", "limits", "caveats", "diagnostics"}) {
        figures.stable_erase(list);
    }
    figures["changes"] = runlens::detail::joined(result.changes, " + ");
    return runlens::to_table(figures);
}

runlens::prediction prediction_for(replay_arguments const& arguments) {
    std::vector<runlens::job_change> changes;
    for (auto const& text : arguments.changes) {
        std::ranges::copy(runlens::parse_changes(text), std::back_inserter(changes));
    }
    return runlens::predict(read_replay(arguments), changes);
}

runlens::job_advice advice_for(replay_arguments const& arguments) {
    return runlens::advise(read_replay(arguments, {runlens::trace_view::efficiency}));
}

} // namespace

answer answer_predict(replay_arguments const& arguments) {
    auto const result = prediction_for(arguments);
    return {runlens::to_value(result), runlens::to_text(result, arguments.top)};
}

answer answer_advise(replay_arguments const& arguments) {
    auto const result = advice_for(arguments);
    return {runlens::to_value(result), runlens::to_text(result)};
}

void run_predict(replay_arguments const& arguments) {
    auto const result = prediction_for(arguments);
    print_diagnostics(result.diagnostics);
    switch (arguments.common.format) {
    case output_format::text:
        print_result(runlens::to_text(result, arguments.top));
        break;
    case output_format::json:
        print_result(runlens::to_json(result) + '\n');
        break;
    case output_format::csv:
        print_result(runlens::to_csv(figures_of(result)));
        break;
    }
    if (result.declined && !result.changes.empty()) {
        throw runlens::error{runlens::error_code::unsupported,
                             "cannot predict: " + *result.declined};
    }
}

void run_advise(replay_arguments const& arguments) {
    auto const result = advice_for(arguments);
    print_diagnostics(result.diagnostics);
    switch (arguments.common.format) {
    case output_format::text:
        print_result(runlens::to_text(result));
        break;
    case output_format::json:
        print_result(runlens::to_json(result) + '\n');
        break;
    case output_format::csv:
        print_result(runlens::to_csv(runlens::to_table(result.advice)));
        break;
    }
}

} // namespace cli
