#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "results.hpp"

#include <runlens/device/rank_table.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/format/text_table.hpp>
#include <runlens/run/describe_run.hpp>
#include <runlens/run/description/git_state.hpp>

#if defined(RUNLENS_TOOL_WITH_CUDA)
#include <runlens/device/cuda.hpp>
#endif

namespace cli {
namespace {

runlens::describe_options options_from(describe_arguments const& arguments) {
    runlens::describe_options options{.random_seed = arguments.seed,
                                      .dataset = arguments.dataset,
                                      .training_set = arguments.training_set,
                                      .validation_set = arguments.validation_set,
                                      .test_set = arguments.test_set,
                                      .data_format = arguments.data_format,
                                      .source_folders =
                                          runlens::source_folders_of(arguments.command),
                                      .redact_secrets = !arguments.keep_secrets};
    for (auto const& framework : arguments.frameworks) {
        auto const equals = framework.find('=');
        if (equals == std::string::npos) {
            throw_usage("--framework: expected NAME=VERSION, not '" + framework + "'");
        }
        options.frameworks[framework.substr(0, equals)] = framework.substr(equals + 1);
    }
#if defined(RUNLENS_TOOL_WITH_CUDA)
    options.gpus = runlens::query_gpus();
#endif
    return options;
}

} // namespace

void run_ranks(ranks_arguments const& arguments) {
    auto table = runlens::load_rank_table(arguments.file, limits_from(arguments.common));
    if (arguments.check_addresses) {
        auto const more = check_addresses(table.registry);
        table.diagnostics.insert(table.diagnostics.end(), more.begin(), more.end());
    }
    auto ranks = arguments.ranks;
    if (arguments.device) {
        ranks.push_back(table.registry.rank_of({arguments.server, *arguments.device}));
    }
    auto const devices = ranks.empty() ? table.registry.all() : table.registry.select(ranks);
    report(table.diagnostics, arguments.common);

    if (arguments.common.format == output_format::json) {
        print_json({{"version", table.version}, {"devices", runlens::to_value(devices)}},
                   table.diagnostics);
    } else if (arguments.common.format == output_format::csv) {
        print_result(runlens::to_csv(runlens::to_table(devices)));
    } else {
        auto listing = runlens::to_table(devices);
        constexpr std::size_t columns_on_disk = 5; // A file has no graph names or steps.
        listing.columns.resize(columns_on_disk);
        print_result(runlens::to_text(listing));
    }
}

void run_describe(describe_arguments const& arguments) {
    auto const settings = arguments.config.empty()
                              ? runlens::config{nullptr}
                              : load_source({.file = arguments.config}, arguments.common);
    auto run = runlens::describe_run(arguments.command, settings, options_from(arguments));
    run.compiler.reset(); // It would be this tool's.
    run.diagnostics.insert(run.diagnostics.begin(), settings.diagnostics().begin(),
                           settings.diagnostics().end());
    report(run.diagnostics, arguments.common);

    if (!arguments.output.empty()) {
        runlens::save_options options{.allow_loss = true, .strict = arguments.common.strict};
        if (is_nameless_stream(arguments.output)) {
            options.format = runlens::file_format::json;
        }
        print_diagnostics(runlens::save(arguments.output, run, options));
    } else if (arguments.common.format == output_format::csv) {
        print_result(runlens::to_csv(runlens::to_table(runlens::to_value(run))));
    } else {
        auto const format = arguments.common.format == output_format::json
                                ? runlens::file_format::json
                                : runlens::file_format::yaml;
        print_result(runlens::serialize(run, format, {.allow_loss = true}).text);
    }
}

} // namespace cli
