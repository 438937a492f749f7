// The command line of the `runlens` tool.

#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "failures.hpp"

#include <runlens/core/version.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <memory>
#include <new>
#include <string>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace {

constexpr int exit_regression = 1;
constexpr int exit_unusable = 2;

/// Runs a command, unless it would write over what it reads.
template <class Result, class Arguments>
Result execute(Result (*command)(Arguments const&), Arguments const& arguments) {
    auto const files = cli::files_of(arguments);
    check_outputs(files.outputs, files.inputs);
    try {
        return command(arguments);
    } catch (std::bad_alloc const&) {
        throw runlens::error{runlens::error_code::limit_exceeded,
                             cli::out_of_memory_message(files.inputs)};
    }
}

/// CLI11's own range check prints its bounds as doubles.
CLI::Validator whole_number_from(std::int64_t least) {
    auto const check = [least](std::string const& text) {
        return runlens::detail::parse_integer(text).value_or(least - 1) >= least
                   ? std::string{}
                   : "expected a whole number from " + std::to_string(least) + ", not '" + text +
                         "'";
    };
    return {check, ""};
}

/// An option that takes one value each time, and may be given many times.
CLI::Option* add_repeatable(CLI::App& command, std::string const& name,
                            std::vector<std::string>& values, std::string const& value_name,
                            std::string const& help) {
    return command.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

void add_checks(CLI::App& command, cli::common_arguments& arguments) {
    command.add_flag("--strict", arguments.strict, "Make the first diagnostic an error");
    add_repeatable(command, "--limit", arguments.limits, "NAME=N", "Change a limit on input size");
}

template <class Format>
void add_format(CLI::App& command, Format& format, std::string const& help) {
    auto const choose = [&format](std::string const& name) {
        format = cli::choice_from<Format>("--format", name);
    };
    command.add_option_function<std::string>("--format", choose, help)->type_name("FORMAT");
}

void add_common(CLI::App& command, cli::common_arguments& arguments) {
    add_format(command, arguments.format, "text (the default), json or csv");
    add_checks(command, arguments);
}

void add_reading(CLI::App& command, cli::reading_arguments& arguments) {
    command
        .add_option("--step-marker", arguments.step_marker,
                    "Ranges that start with NAME are the steps")
        ->type_name("NAME");
    add_repeatable(command, "--communication", arguments.communication, "TEXT",
                   "Count kernels whose name contains TEXT as communication");
    command
        .add_option("--kernel-wait", arguments.kernel_wait_us,
                    "Queued waits shorter than this are kernel wait (default: 30)")
        ->type_name("MICROSECONDS");
    command.add_flag("--clip-overruns", arguments.clip_overruns,
                     "Cut short kernels that far outlast the next on their stream");
    command.add_flag("--skip-python", arguments.skip_python,
                     "Leave Python frames out, to save memory");
    command
        .add_option("--threads", arguments.threads,
                    "Threads that read traces (default: by cores and memory)")
        ->type_name("N")
        ->check(whole_number_from(1));
}

void add_peaks(CLI::App& command, cli::reading_arguments& arguments) {
    command
        .add_option("--device-model", arguments.device_model,
                    "Use this GPU's peaks, such as MI300X")
        ->type_name("NAME");
    add_repeatable(command, "--peak", arguments.peaks, "NAME=N,...",
                   "Give a peak: bf16=989 in TFLOP/s, or bandwidth=3350 in GB/s")
        ->delimiter(',');
}

void add_report(CLI::App& app) {
    auto const arguments = std::make_shared<cli::report_arguments>();
    auto& command = *app.add_subcommand("report", "Join all that a run left into one record");
    command
        .add_option("run", arguments->path, "A run's folder, one of its files, or a saved record")
        ->type_name("PATH")
        ->required();
    command.add_option("--html", arguments->html, "Also write a page to look at")
        ->type_name("FILE");
    command.add_option("--output", arguments->output, "Also save the record, as JSON")
        ->type_name("FILE");
    add_common(command, arguments->common);
    add_reading(command, arguments->reading);
    add_peaks(command, arguments->reading);
    command.footer("Example: runlens report out --html report.html --output record.json");
    command.callback([arguments] { execute(cli::run_report, *arguments); });
}

void add_diff(CLI::App& app, int& exit_status) {
    auto const arguments = std::make_shared<cli::diff_arguments>();
    auto& command = *app.add_subcommand("diff", "Compare two runs, and fail on a regression");
    command.add_option("before", arguments->before, "A run's folder, a saved record or a trace")
        ->type_name("PATH")
        ->required();
    command.add_option("after", arguments->after, "The run to hold against it")
        ->type_name("PATH")
        ->required();
    add_repeatable(command, "--fail-if", arguments->gates, "GATE",
                   "Exit with 1 on a change past this limit and past the noise,\nsuch as "
                   "'step_time>+5%', 'accuracy<-0.01', 'kernel:gemm>+10%',\n"
                   "'operator:aten::mm>+1ms' or 'peak_memory>+500MB'");
    command.add_flag("--ignore-noise", arguments->ignore_noise,
                     "Judge gates by their limits alone");
    command
        .add_option("--aggregate", arguments->aggregate,
                    "Of each metric: last (the default), average or median")
        ->type_name("HOW");
    command.add_option("--top", arguments->top, "The most rows of a table (default: 10)")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_option("--html", arguments->html, "Also write a page to look at")
        ->type_name("FILE");
    add_format(command, arguments->format, "text (the default), json, csv, markdown or html");
    add_checks(command, arguments->common);
    add_reading(command, arguments->reading);
    command.footer(
        "Example: runlens diff baseline out --fail-if 'step_time>+5%' --format markdown");
    command.callback([arguments, &exit_status] {
        exit_status = execute(cli::run_diff, *arguments) ? 0 : exit_regression;
    });
}

void add_trace_selection(CLI::App& command, cli::trace_arguments& arguments) {
    add_repeatable(command, "--ranks", arguments.ranks, "N,N-M", "Only these ranks")
        ->delimiter(',');
    command.add_flag("--read-all", arguments.read_all,
                     "Compare them with all the others, however many");
    add_repeatable(command, "--steps", arguments.steps, "N,N-M", "Only what these steps launched")
        ->delimiter(',');
    command
        .add_option("--window", arguments.window, "Only this stretch, in ms from the first event")
        ->type_name("FROM:TO");
    command
        .add_option("--annotation", arguments.annotation,
                    "Only what was launched during this range")
        ->type_name("NAME");
}

void add_trace(CLI::App& app) {
    auto const arguments = std::make_shared<cli::trace_arguments>();
    auto& command = *app.add_subcommand("trace", "Show where the GPU time of a job went");
    command.add_option("paths", arguments->paths, "Trace files, folders, or - for standard input")
        ->type_name("PATH")
        ->required();
    add_common(command, arguments->common);
    add_repeatable(command, "--show", arguments->views, "VIEW,...", cli::help_on_views())
        ->delimiter(',');
    command.add_option("--top", arguments->top, "The most rows of a text table")
        ->type_name("N")
        ->check(whole_number_from(1));
    command
        .add_option("--names", arguments->names,
                    "Group kernels by this name (default: short in text, else full)")
        ->check(CLI::IsMember({"full", "short"}));
    add_trace_selection(command, *arguments);
    add_reading(command, arguments->reading);
    add_peaks(command, arguments->reading);
    command
        .add_option("--operator", arguments->sequence_operator,
                    "Seek sequences under names that contain TEXT")
        ->type_name("TEXT");
    command
        .add_option("--export", arguments->export_file,
                    "Write one repaired trace, or several aligned, for Perfetto")
        ->type_name("FILE");
    command
        .add_option("--rank-table", arguments->rank_table, "Name stragglers' servers and devices")
        ->type_name("FILE");
    command.add_option("--config", arguments->config, "Name stragglers' parallel coordinates")
        ->type_name("FILE");
    command
        .add_option("--straggler-percent", arguments->straggler_percent,
                    "The least cost that matters (default: 2)")
        ->type_name("N")
        ->check(CLI::Range(0.0, 100.0).description(""));
    command.footer("Example: runlens trace out/traces --show kernels --top 20");
    command.callback([arguments] { execute(cli::run_trace, *arguments); });
}

void add_replay_source(CLI::App& command, cli::replay_arguments& arguments) {
    command.add_option("paths", arguments.paths, "Trace files, folders, or - for standard input")
        ->type_name("PATH")
        ->required();
    add_repeatable(command, "--steps", arguments.steps, "N,N-M", "Measure only these steps")
        ->delimiter(',');
    add_common(command, arguments.common);
    add_reading(command, arguments.reading);
}

void add_advise(CLI::App& app) {
    auto const arguments = std::make_shared<cli::replay_arguments>();
    auto& command = *app.add_subcommand("advise", "Say what to change, and what it would gain");
    add_replay_source(command, *arguments);
    add_peaks(command, arguments->reading);
    command.footer("Example: runlens advise out/traces");
    command.callback([arguments] { execute(cli::run_advise, *arguments); });
}

void add_predict(CLI::App& app) {
    auto const arguments = std::make_shared<cli::replay_arguments>();
    auto& command = *app.add_subcommand("predict", "Replay a job to see what a change would gain");
    add_repeatable(command, "--change", arguments->changes, "CHANGE",
                   "Changes combine. F is a factor on time, so 0.5 is twice as fast:\n"
                   "  kernel:TEXT=F     Device events whose name contains TEXT\n"
                   "  category:NAME=F   Those of a category, such as matmul\n"
                   "  host:TEXT=F       The host's work in ranges whose name contains TEXT\n"
                   "  communication=F   Transfers\n"
                   "  rank:N=typical    Rank N works as fast as its peers\n"
                   "  no_sync:TEXT      Synchronising calls in such ranges do not wait\n"
                   "  graphs            One launch between synchronising calls");
    command.add_option("--top", arguments->top, "The most rows of the text table (default: 8)")
        ->type_name("N")
        ->check(whole_number_from(1));
    add_replay_source(command, *arguments);
    command.footer("Example: runlens predict out/traces --change category:matmul=0.5 --change "
                   "communication=0.8");
    command.callback([arguments] { execute(cli::run_predict, *arguments); });
}

void add_config_source(CLI::App& command, cli::config_source& source) {
    command.add_option("file", source.file, "A YAML, JSON or TOML file, or - for standard input")
        ->type_name("FILE")
        ->required();
    command
        .add_option("--from", source.format, "json, yaml or toml, if the extension does not tell")
        ->type_name("FORMAT");
    command.add_option("--document", source.document, "Which of a YAML file's documents, from 0")
        ->type_name("N")
        ->check(whole_number_from(0));
}

void add_config(CLI::App& app) {
    auto const arguments = std::make_shared<cli::config_arguments>();
    auto& command = *app.add_subcommand("config", "Read, change and convert a config");
    add_config_source(command, arguments->source);
    add_repeatable(command, "--set", arguments->overrides, "KEY=VALUE", "Change a value");
    command.add_option("--to", arguments->to, "json, yaml or toml (default: the same format)")
        ->type_name("FORMAT");
    command.add_option("--output", arguments->output, "Write this file instead of printing")
        ->type_name("FILE");
    command.add_flag("--resolve", arguments->resolve, "Replace ${a.b} references");
    add_checks(command, arguments->common);
    command.footer("Example: runlens config train.yaml --set optim.lr=3e-4 --to json");
    command.callback([arguments] { execute(cli::run_config, *arguments); });
}

void add_layout(CLI::App& app) {
    auto const arguments = std::make_shared<cli::layout_arguments>();
    auto& command = *app.add_subcommand("layout", "Show or change the parallel layout of a config");
    add_config_source(command, arguments->source);
    command.add_option("--world-size", arguments->world_size, "The number of processes")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_option("--rank", arguments->rank, "Also show this rank's coordinates and groups")
        ->type_name("N")
        ->check(whole_number_from(0));
    add_repeatable(command, "--set", arguments->changes, "NAME=VALUE",
                   "Change a part, such as dp=4");
    command.add_option("--output", arguments->output, "Write the changed config to this file")
        ->type_name("FILE");
    add_common(command, arguments->common);
    command.footer("Example: runlens layout train.yaml --set dp=4 --output train_dp4.yaml");
    command.callback([arguments] { execute(cli::run_layout, *arguments); });
}

void add_ranks(CLI::App& app) {
    auto const arguments = std::make_shared<cli::ranks_arguments>();
    auto& command = *app.add_subcommand("ranks", "Show which card on which server each rank is");
    command.add_option("file", arguments->file, "A rank table (hccl.json)")
        ->type_name("FILE")
        ->required();
    command.add_option("--rank", arguments->ranks, "Show only these ranks")
        ->type_name("N,...")
        ->delimiter(',')
        ->allow_extra_args(false);
    auto* const device =
        command.add_option("--device", arguments->device, "Show the rank of this device id")
            ->type_name("N");
    command.add_option("--server", arguments->server, "That device's server, by its place from 0")
        ->type_name("N")
        ->needs(device);
    command.add_flag("--check-addresses", arguments->check_addresses,
                     "Report each device_ip that is no IP address");
    add_common(command, arguments->common);
    command.footer("Example: runlens ranks hccl.json --rank 13");
    command.callback([arguments] { execute(cli::run_ranks, *arguments); });
}

void add_describe(CLI::App& app, std::vector<std::string> const& job_command) {
    auto const arguments = std::make_shared<cli::describe_arguments>();
    arguments->command = job_command;
    auto& command = *app.add_subcommand("describe", "Record what is about to run, and on what");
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
    command.callback([arguments] { execute(cli::run_describe, *arguments); });
}

void add_metrics(CLI::App& app) {
    auto const arguments = std::make_shared<cli::metrics_arguments>();
    auto& command = *app.add_subcommand("metrics", "Collect a run's numbers");
    command
        .add_option("paths", arguments->paths,
                    "Logs, event files, profiles or folders of them; local or gs://")
        ->type_name("PATH");
    command.add_option("--config", arguments->config, "A metric config, in place of paths")
        ->type_name("FILE");
    command.add_option("--run-folder", arguments->run_folder, "The config's ${GCS_OUTPUT}")
        ->type_name("PATH");
    command
        .add_option("--aggregate", arguments->aggregate, "last (the default), average or median")
        ->type_name("HOW");
    add_repeatable(command, "--include", arguments->include, "REGEX",
                   "Only names that start with a match");
    add_repeatable(command, "--exclude", arguments->exclude, "REGEX",
                   "No names that start with a match");
    command.add_option("--warmup-steps", arguments->warmup_steps, "Leave out the steps below N")
        ->type_name("N")
        ->check(whole_number_from(0));
    command
        .add_option("--resume", arguments->resume,
                    "Steps logged again: drop_abandoned (the default), keep_all or replace")
        ->type_name("POLICY");
    command.add_flag("--series", arguments->series, "Give every point");
    command.add_flag("--ignore-checksums", arguments->ignore_checksums,
                     "Do not verify event files");
    command
        .add_option("--export", arguments->export_folder, "Write XLML's rows there, for `bq load`")
        ->type_name("FOLDER");
    command
        .add_option("--job-id", arguments->job_id, "The base of the rows' ids (default: random)")
        ->type_name("ID");
    add_common(command, arguments->common);
    command.footer("Example: runlens metrics out/tensorboard --aggregate median --include 'perf/'");
    command.callback([arguments] { execute(cli::run_metrics, *arguments); });
}

/// By default glibc keeps freed blocks of up to 32 MB, which a growing trace leaves many of.
void tune_allocator() {
#if defined(__GLIBC__)
    ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

int run(int argc, char** argv) {
    // CLI11 would take `[a,b]` in the job's command for a list, so that part never reaches it.
    char** const end = argv + argc;
    bool const describes = argc > 1 && argv[1] == std::string_view{"describe"};
    char** const divider = describes ? std::find(argv, end, std::string_view{"--"}) : end;

    CLI::App app{"Tells what a training run was, what it scored, where its GPU time went and "
                 "what to change.",
                 "runlens"};
    app.set_version_flag("--version", "runlens " + std::string{runlens::library_version});
    app.require_subcommand(0, 1);
    int exit_status = 0;
    add_report(app);
    add_diff(app, exit_status);
    add_trace(app);
    add_predict(app);
    add_advise(app);
    add_config(app);
    add_layout(app);
    add_ranks(app);
    add_metrics(app);
    add_describe(app, {divider == end ? end : divider + 1, end});
    try {
        app.parse(static_cast<int>(divider - argv), argv);
    } catch (CLI::ParseError const& failure) {
        if (failure.get_exit_code() == 0) { // --help or --version
            return app.exit(failure);
        }
        cli::throw_usage(failure.what() + std::string{"; see --help"});
    }
    if (app.get_subcommands().empty()) {
        cli::throw_usage("no command given\n\n" + app.help());
    }
    return exit_status;
}

} // namespace

int cli::run_tool(int argc, char** argv) {
    try {
        if (argc > 1 && argv[1] == std::string_view{"trace"}) {
            cli::hand_over_to_mpi(argv);
        }
        cli::handle_signals();
        tune_allocator();
        return run(argc, argv);
    } catch (std::bad_alloc const&) {
        cli::print_error(cli::out_of_memory_message({}));
    } catch (std::exception const& failure) {
        cli::print_error(cli::without_secrets(failure.what(), {argv, argv + argc}));
    }
    return exit_unusable;
}
