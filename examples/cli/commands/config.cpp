#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "config_source.hpp"
#include "console.hpp"
#include "flags.hpp"

#include <runlens/config/load.hpp>
#include <runlens/config/save.hpp>
#include <runlens/core/diagnostic_code.hpp>

#include <algorithm>
#include <filesystem>

namespace cli {
namespace {

bool has_lenient_json(runlens::config const& settings) {
    return std::ranges::any_of(settings.diagnostics(), [](auto const& found) {
        return found.code == runlens::diagnostic_code::lenient_json;
    });
}

command_files files_of(config_arguments const& arguments) {
    auto const canonical = [](std::string const& name) {
        auto const lower = runlens::detail::to_lower(name);
        return lower == ".yml" ? ".yaml" : lower;
    };
    auto const& source = arguments.source;
    auto const format = source.format.empty()
                            ? std::filesystem::path{source.file}.extension().string()
                            : '.' + source.format;
    bool const keeps_format =
        arguments.to.empty() || canonical(format) == canonical('.' + arguments.to);
    return files_of_change(arguments.source, arguments.output,
                           !arguments.overrides.empty() && keeps_format && !arguments.resolve);
}

void run_config(config_arguments const& arguments) {
    auto const target = format_from("--to", arguments.to);
    auto const settings = edited_config(arguments);
    report(settings.diagnostics(), arguments.common);

    auto options = options_for(arguments.output, arguments.source, arguments.common);
    options.format = target ? target : options.format;
    if (!arguments.output.empty()) {
        print_diagnostics(runlens::save(arguments.output, settings, options));
        return;
    }
    // Whoever asks for JSON on standard output will parse it. A part of a config has no comments.
    bool const is_parsed = target && has_lenient_json(settings);
    auto const out =
        serialize(is_parsed ? settings.at({}) : settings, options.format.value(), options);
    print_diagnostics(out.diagnostics);
    print_result(out.text);
}

void define_config(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<config_arguments>();
    add_config_source(command, arguments->source);
    add_repeatable(command, "--set", arguments->overrides, "KEY=VALUE", "Change a value");
    command.add_option("--to", arguments->to, "json, yaml or toml (default: the same format)")
        ->type_name("FORMAT");
    command.add_option("--output", arguments->output, "Write this file instead of printing")
        ->type_name("FILE");
    command.add_flag("--resolve", arguments->resolve, "Replace ${a.b} references");
    add_checks(command, arguments->common);
    command.footer("Example: runlens config train.yaml --set optim.lr=3e-4 --to json");
    command.callback(
        [arguments] { guarded(files_of(*arguments), [&] { run_config(*arguments); }); });
}

} // namespace

runlens::config edited_config(config_arguments const& arguments) {
    auto settings = load_source(arguments.source, arguments.common);
    for (auto const& assignment : arguments.overrides) {
        settings.apply_override(assignment);
    }
    if (arguments.resolve) {
        settings = settings.resolved(limits_from(arguments.common));
    }
    if (arguments.common.strict) {
        throw_if_any(settings.diagnostics());
    }
    return settings;
}

command config_command() {
    return {"config", "Read, change and convert a config", define_config};
}

} // namespace cli
