// The command line of the `runlens` tool.

#include "commands.hpp"
#include "console.hpp"
#include "failures.hpp"
#include "team.hpp"

#include <runlens/core/version.hpp>
#include <runlens/discover/path_content.hpp>

#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace {

constexpr int exit_unusable = 2;

/// By default glibc keeps freed blocks of up to 32 MB, which a growing trace leaves many of.
void tune_allocator() {
#if defined(__GLIBC__)
    ::mallopt(M_MMAP_THRESHOLD, 4 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

/// The command that the first word names, if any does.
std::optional<cli::command> command_in(int argc, char** argv) {
    for (auto const& one : cli::all_commands()) {
        if (argc > 1 && argv[1] == std::string_view{one.name}) {
            return one;
        }
    }
    return std::nullopt;
}

/// The command that `runlens PATH` stands for. Nothing unless the first word is a path, and no
/// command's name.
std::optional<std::string> command_for_path(int argc, char** argv) {
    using content = runlens::path_content;
    std::string const word = argc > 1 ? argv[1] : "";
    std::error_code absent;
    if (command_in(argc, argv) || (word != "-" && !std::filesystem::exists(word, absent))) {
        return std::nullopt;
    }
    if (word == "-" || std::filesystem::is_other(word, absent)) { // A pipe can be read only once.
        return "trace";
    }
    if (std::any_of(argv, argv + argc,
                    [](std::string_view flag) { return flag.starts_with("--html"); })) {
        return "report";
    }
    // Only `report` takes a folder of settings, or a compressed file of them.
    bool const is_plain_file = !std::filesystem::is_directory(word, absent) &&
                               !word.ends_with(".gz") && !word.ends_with(".zst");
    switch (runlens::content_at(word)) {
    case content::traces:
        return "trace";
    case content::snapshots:
        return "memory";
    case content::dumps:
        return "hang";
    case content::logs:
        return "metrics";
    case content::config:
        return is_plain_file ? "config" : "report";
    case content::rank_table:
        return is_plain_file ? "ranks" : "report";
    default:
        return "report";
    }
}

int parse_and_run(int argc, char** argv) {
    std::vector<char*> words{argv, argv + argc + 1};
    auto implied = command_for_path(argc, argv);
    if (implied) {
        words.insert(words.begin() + 1, implied->data());
        argv = words.data();
        ++argc;
    }
    auto const chosen = command_in(argc, argv).value_or(cli::command{});
    if (chosen.is_shared_under_mpi) {
        cli::hand_over_to_mpi(argv);
    }
    cli::handle_signals();
    tune_allocator();

    // CLI11 would take `[a,b]` in the job's command for a list, so that part never reaches it.
    char** const end = argv + argc;
    char** const divider =
        chosen.takes_job_command ? std::find(argv, end, std::string_view{"--"}) : end;
    cli::invocation call{{divider == end ? end : divider + 1, end}};

    CLI::App app{"Tells what a training run was, what it scored, where its GPU time went and "
                 "what to change.",
                 "runlens"};
    app.footer("With a path and no command, runlens chooses the command by what the path holds.");
    app.set_version_flag("--version", "runlens " + std::string{runlens::library_version});
    app.require_subcommand(0, 1);
    for (auto const& one : cli::all_commands()) {
        one.define(*app.add_subcommand(one.name, one.summary), call);
    }
    try {
        app.parse(static_cast<int>(divider - argv), argv);
    } catch (CLI::ParseError const& failure) {
        if (failure.get_exit_code() == 0) { // --help or --version
            return app.exit(failure);
        }
        if (chosen.takes_job_command &&
            dynamic_cast<CLI::ExtrasError const*>(&failure) != nullptr) {
            cli::throw_usage(failure.what() +
                             std::string{"; put -- before the job's command, or see --help"});
        }
        cli::throw_usage(failure.what() + std::string{"; see --help"});
    }
    if (app.get_subcommands().empty()) {
        cli::throw_usage("no command given\n\n" + app.help());
    }
    return call.exit_status;
}

} // namespace

int cli::run_tool(int argc, char** argv) {
    try {
        return parse_and_run(argc, argv);
    } catch (std::bad_alloc const&) {
        cli::print_error(cli::out_of_memory_message({}));
    } catch (std::exception const& failure) {
        cli::print_error(cli::without_secrets(failure.what(), {argv, argv + argc}));
    }
    return exit_unusable;
}
