#include "../record/child_process.hpp"
#include "../record/hook_folder.hpp"
#include "answers.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "flags.hpp"

#include <runlens/config/save.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/replay/detail/timed_steps.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/html.hpp>
#include <runlens/report/record_text.hpp>
#include <runlens/run/description/run_description.hpp>
#include <runlens/run/explore_run.hpp>

#include <array>
#include <ctime>
#include <filesystem>
#include <functional>
#include <optional>

namespace cli {
namespace {

struct record_arguments {
    common_arguments common;
    std::vector<std::string> command;
    std::string output;
    hook_settings hook;
};

/// Nothing that goes wrong with the recording may touch the command, or its status.
bool try_to(std::string const& aim, std::function<void()> const& work) {
    try {
        work();
        return true;
    } catch (std::exception const& failure) {
        print_diagnostics(
            {{runlens::diagnostic_code::not_recorded, "could not " + aim + ": " + failure.what()}});
        return false;
    }
}

/// In UTC, so that the names of a history are in its order.
std::string folder_named_for_now() {
    auto const now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 64> name{};
    return {name.data(), std::strftime(name.data(), name.size(), "runlens-runs/%Y-%m-%d_%H-%M-%S",
                                       ::gmtime_r(&now, &parts))};
}

/// That folder if it is new or empty; else the first of `NAME-2`, `NAME-3` and so on that is new.
std::filesystem::path make_unused_folder(std::string const& wanted) {
    auto first = runlens::detail::expand_home(wanted).lexically_normal();
    first = first.has_filename() ? first : first.parent_path();
    first = first.filename().string().starts_with('.') && is_directory(first) && !is_empty(first)
                ? first / "run"
                : first;
    auto folder = first;
    for (int number = 2;
         exists(folder) ? !is_directory(folder) || !is_empty(folder) : !create_directories(folder);
         ++number) {
        folder = first.string() + '-' + std::to_string(number);
    }
    return folder;
}

/// The headline, the first point of the report, and any doubt about the steps behind that.
runlens::presentation first_finding(runlens::run_record const& run) {
    auto shown = present(run);
    shown.sections.resize(1);
    auto& points = shown.sections.front().blocks;
    points.resize(std::min<std::size_t>(points.size(), 1));
    if (auto const& profile = run.profile; profile && profile->advice_step_ns) {
        auto const doubt = runlens::detail::hold_against_timed_step(*profile->advice_step_ns,
                                                                    profile->unprofiled_step_ns);
        if (doubt.caveat) {
            runlens::detail::add_caveats(shown.sections.front(), {*doubt.caveat});
        }
    }
    return shown;
}

void report_recording(std::filesystem::path const& folder, hook_folder const& hook,
                      record_arguments const& arguments) {
    runlens::record_options options;
    options.job.read.limits = limits_from(arguments.common);
    auto const explored = runlens::explore_run(folder, options);
    auto const& run = explored.record;
    auto found = run.diagnostics;
    if (!run.profile) {
        found.push_back({runlens::diagnostic_code::not_recorded,
                         "no step was recorded: " + hook.why_no_trace()});
    } else if (auto const failure = hook.note("failed")) {
        found.push_back({runlens::diagnostic_code::not_recorded,
                         "a part of the recording failed with " + *failure});
    } else if (hook.note(runlens::diagnostic_code::several_runs)) {
        found.push_back({runlens::diagnostic_code::not_recorded,
                         "the command trained more than once, and only the first was recorded"});
    }
    warn(found, arguments.common);
    if (run.profile || run.memory || run.hang) {
        print_aside('\n' + to_text(first_finding(run)));
        runlens::write_file(folder / "report.html", to_html(explored));
        print_aside("\nThe whole report: " + runlens::printable((folder / "report.html").string()) +
                    '\n');
    }
}

int run_record_command(record_arguments const& arguments) {
    if (arguments.command.empty()) {
        throw_usage(
            "no command to record; give it after --, as in: runlens record -- python train.py");
    }
    static_cast<void>(limits_from(arguments.common));
    std::optional<signal_relay> relay{std::in_place};
    std::filesystem::path folder;
    std::optional<hook_folder> hook;
    runlens::run_description description;
    auto const save_description = [&] {
        runlens::save(folder / "description.json", description, {.allow_loss = true});
    };
    try_to("start recording", [&] {
        folder = make_unused_folder(arguments.output.empty() ? folder_named_for_now()
                                                             : arguments.output);
        describe_arguments described;
        described.command = arguments.command;
        description = description_for(described);
        save_description();
        hook.emplace(arguments.hook, folder);
    });
    auto const variables = runlens::process_environment();
    auto const outcome =
        relay->run(arguments.command, hook ? hook->added_to(variables) : variables);
    relay.reset();
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    if (hook && !outcome.has_started) {
        // A mistyped command is no run: it must not take the folder's name, or enter a history.
        try_to("tidy up", [&] {
            remove(folder / "description.json");
            if (arguments.output.empty()) {
                remove(folder);
            }
        });
    } else if (hook) {
        try_to("finish the report", [&] {
            for (auto const* const name : {"python", "torch"}) {
                if (auto const version = hook->note(name)) {
                    description.frameworks[name] = *version;
                }
            }
            save_description();
            report_recording(folder, *hook, arguments);
        });
    }
    hook.reset();
    return end_like(outcome.wait_status);
}

void define_record(CLI::App& command, invocation& call) {
    auto const arguments = std::make_shared<record_arguments>();
    arguments->command = call.job_command;
    command
        .add_option("--output", arguments->output,
                    "The run's folder (default: runlens-runs/DATE_TIME). One\nthat is in use gets "
                    "a number added")
        ->type_name("DIR");
    command
        .add_option("--wait", arguments->hook.steps_to_wait,
                    "Steps that pass before any is timed (default: 3)")
        ->type_name("N")
        ->check(whole_number_from(1));
    command
        .add_option("--profile", arguments->hook.steps_to_profile,
                    "Steps that are profiled (default: 5)")
        ->type_name("N")
        ->check(whole_number_from(1));
    command.add_flag("--memory-stacks", arguments->hook.keeps_memory_stacks,
                     "Keep the stack of every GPU allocation, to find a leak");
    add_checks(command, arguments->common);
    command.footer("The command follows --, and keeps its output and its exit status.\n"
                   "Example: runlens record --output run -- python train.py");
    command.callback([arguments, &call] { call.exit_status = run_record_command(*arguments); });
}

} // namespace

command record_command() {
    return {.name = "record",
            .summary = "Run a PyTorch script as it is, and say what to change",
            .define = define_record,
            .takes_job_command = true};
}

} // namespace cli
