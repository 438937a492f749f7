#include "flags.hpp"
#include "console.hpp"

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/suggest.hpp>

#include <algorithm>
#include <span>

namespace cli {
namespace {

void add_selection(CLI::App& command, reading_arguments& arguments) {
    command.option_defaults()->group("Selection");
    add_repeatable(command, "--ranks", arguments.ranks, "N,N-M", "Only these ranks")
        ->delimiter(',');
    command.add_flag("--read-all", arguments.read_all,
                     "Compare them with all the others, however many");
    add_repeatable(command, "--steps", arguments.steps, "N,N-M",
                   "Only these steps, and what they launched")
        ->delimiter(',');
    command
        .add_option("--window", arguments.window, "Only this stretch, in ms from the first event")
        ->type_name("FROM:TO");
    command
        .add_option("--annotation", arguments.annotation,
                    "Only what was launched during this range")
        ->type_name("NAME");
}

} // namespace

CLI::Validator whole_number_from(std::int64_t least) {
    auto const check = [least](std::string const& text) {
        return runlens::detail::parse_integer(text).value_or(least - 1) >= least
                   ? std::string{}
                   : "expected a whole number from " + std::to_string(least) + ", not '" + text +
                         "'";
    };
    return {check, ""};
}

CLI::Option* add_repeatable(CLI::App& command, std::string const& name,
                            std::vector<std::string>& values, std::string const& value_name,
                            std::string const& help) {
    return command.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

void add_checks(CLI::App& command, common_arguments& arguments) {
    command.add_flag("--strict", arguments.strict, "Make the first diagnostic an error");
    command.add_flag("--verbose", arguments.verbose, "Also give the notes that change no answer");
    add_repeatable(command, "--limit", arguments.limits, "NAME=N", "Change a limit on input size");
}

void add_common(CLI::App& command, common_arguments& arguments, output_format last_format) {
    std::vector<std::string> names;
    for (auto const& [format, name] : runlens::enumerators<output_format>) {
        if (format <= last_format) {
            names.emplace_back(name);
        }
    }
    auto const choose = [&arguments, names](std::string const& name) {
        if (std::ranges::count(names, name) == 0) {
            throw_bad_value("--format",
                            "'" + name + "' is not one of " + runlens::detail::joined(names));
        }
        arguments.format = choice_from<output_format>("--format", name);
    };
    auto const between = runlens::detail::joined(std::span{names}.subspan(1, names.size() - 2));
    command
        .add_option_function<std::string>("--format", choose,
                                          "text (the default), " + between + " or " + names.back())
        ->type_name("FORMAT");
    add_checks(command, arguments);
}

void add_trace_paths(CLI::App& command, std::vector<std::string>& paths) {
    command.add_option("paths", paths, "Trace files, folders, or - for standard input")
        ->type_name("PATH")
        ->required();
}

void add_reading(CLI::App& command, reading_arguments& arguments) {
    add_selection(command, arguments);
    command.option_defaults()->group("Reading");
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
    add_threads(command, arguments.threads);
}

void add_threads(CLI::App& command, std::size_t& threads) {
    command
        .add_option("--threads", threads, "Threads that read files (default: by cores and memory)")
        ->type_name("N")
        ->check(whole_number_from(1));
}

void add_peaks(CLI::App& command, reading_arguments& arguments) {
    command
        .add_option("--device-model", arguments.device_model,
                    "Use this GPU's peaks, such as MI300X")
        ->type_name("NAME");
    add_repeatable(command, "--peak", arguments.peaks, "NAME=N,...",
                   "Give a peak: bf16=989 in TFLOP/s, or bandwidth=3350 in GB/s")
        ->delimiter(',');
}

void add_config_source(CLI::App& command, config_source& source) {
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

} // namespace cli
