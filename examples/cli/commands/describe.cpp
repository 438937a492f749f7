#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "config_source.hpp"
#include "console.hpp"
#include "flags.hpp"

#include <runlens/core/environment.hpp>
#include <runlens/format/csv.hpp>
#include <runlens/run/describe_run.hpp>
#include <runlens/run/description/git_state.hpp>

#if defined(RUNLENS_TOOL_WITH_CUDA)
#include <runlens/device/cuda.hpp>
#endif

#include <algorithm>
#include <filesystem>
#include <system_error>

namespace cli {
namespace {

runlens::describe_options describe_options_from(describe_arguments const& arguments) {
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
            throw_bad_value("--framework", "expected NAME=VERSION, not '" + framework + "'");
        }
        options.frameworks[framework.substr(0, equals)] = framework.substr(equals + 1);
    }
#if defined(RUNLENS_TOOL_WITH_CUDA)
    options.gpus = runlens::query_gpus();
#endif
    return options;
}

/// Files that a description speaks of, though it opens none but the rank table.
std::vector<std::string> files_described(describe_arguments const& arguments) {
    auto variables = runlens::process_environment();
    std::vector<std::string> paths{variables["RANK_TABLE_FILE"], variables["RANKTABLEFILE"]};
    for (auto const& set : {arguments.dataset, arguments.training_set, arguments.validation_set,
                            arguments.test_set}) {
        paths.push_back(set.value_or(""));
    }
    for (auto const& word : arguments.command) {
        paths.insert(paths.end(), {word, word.substr(word.find('=') + 1)});
    }
    std::erase_if(paths, [](std::string const& path) {
        std::error_code absent;
        return !std::filesystem::is_regular_file(path, absent);
    });
    return paths;
}

command_files files_of(describe_arguments const& arguments) {
    constexpr char const* mark = "runlens_version";
    command_files files{{arguments.config}, {{"--output", arguments.output, mark}}};
    // The job may be told where its description is, and an earlier one there may be replaced.
    if (!arguments.output.empty() && !runlens::detail::holds_nothing_else(files.outputs.front())) {
        auto const described = files_described(arguments);
        files.inputs.insert(files.inputs.end(), described.begin(), described.end());
    }
    return files;
}

std::vector<runlens::diagnostic> save_to_output(runlens::run_description const& run,
                                                describe_arguments const& arguments) {
    runlens::save_options options{.allow_loss = true, .strict = arguments.common.strict};
    if (is_nameless_stream(arguments.output)) {
        options.format = runlens::file_format::json;
    }
    return runlens::save(arguments.output, run, options);
}

void run_describe(describe_arguments const& arguments) {
    auto const run = description_for(arguments);
    report(run.diagnostics, arguments.common);
    if (!arguments.output.empty()) {
        print_diagnostics(save_to_output(run, arguments));
    } else if (arguments.common.format == output_format::csv) {
        print_result(runlens::to_csv(runlens::to_table(runlens::to_value(run))));
    } else {
        auto const format = arguments.common.format == output_format::json
                                ? runlens::file_format::json
                                : runlens::file_format::yaml;
        print_result(runlens::serialize(run, format, {.allow_loss = true}).text);
    }
}

void define_describe(CLI::App& command, invocation& call) {
    auto const arguments = std::make_shared<describe_arguments>();
    arguments->command = call.job_command;
    command.add_option("--config", arguments->config, "The job's config")->type_name("FILE");
    command.add_option("--seed", arguments->seed, "Its random seed")
        ->type_name("N")
        ->check(whole_number_from(INT64_MIN + 1));
    for (auto const& [flag, path] : {std::pair{"--dataset", &arguments->dataset},
                                     {"--training-set", &arguments->training_set},
                                     {"--validation-set", &arguments->validation_set},
                                     {"--test-set", &arguments->test_set}}) {
        command.add_option(flag, *path, "A path or URL, which is not opened")->type_name("PATH");
    }
    command.add_option("--data-format", arguments->data_format, "If the extensions do not tell");
    add_repeatable(command, "--framework", arguments->frameworks, "NAME=VERSION",
                   "A framework that the job uses");
    command.add_flag("--keep-secrets", arguments->keep_secrets,
                     "Do not redact tokens and passwords");
    command.add_option("--output", arguments->output, "Write this file instead of printing")
        ->type_name("FILE");
    add_common(command, arguments->common);
    command.footer(
        "The job's command follows --, and is recorded, not run.\n"
        "Example: runlens describe --seed 0 --output out/description.json -- python train.py");
    command.callback(
        [arguments] { guarded(files_of(*arguments), [&] { run_describe(*arguments); }); });
}

} // namespace

runlens::run_description description_for(describe_arguments const& arguments) {
    auto const settings = arguments.config.empty()
                              ? runlens::config{nullptr}
                              : load_source({.file = arguments.config}, arguments.common);
    auto run = runlens::describe_run(arguments.command, settings, describe_options_from(arguments));
    run.compiler.reset(); // The compiler would be this tool's.
    run.diagnostics.insert(run.diagnostics.begin(), settings.diagnostics().begin(),
                           settings.diagnostics().end());
    return run;
}

answer answer_describe(describe_arguments const& arguments) {
    auto run = description_for(arguments);
    if (arguments.common.strict) {
        throw_if_any(run.diagnostics);
    }
    if (!arguments.output.empty()) {
        guarded(files_of(arguments), [&] {
            auto const losses = save_to_output(run, arguments);
            run.diagnostics.insert(run.diagnostics.end(), losses.begin(), losses.end());
        });
    }
    auto value = runlens::to_value(run);
    value.as_object()["diagnostics"] = runlens::to_value(run.diagnostics);
    return {value, runlens::serialize(run, runlens::file_format::yaml, {.allow_loss = true}).text};
}

command describe_command() {
    return {.name = "describe",
            .summary = "Record what is about to run, and on what",
            .define = define_describe,
            .takes_job_command = true};
}

} // namespace cli
