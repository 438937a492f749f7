#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "results.hpp"

#include <runlens/config/load.hpp>
#include <runlens/config/rank_mapping.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/config/save.hpp>
#include <runlens/config/write_layout.hpp>

#include <algorithm>

namespace cli {
namespace {

std::optional<runlens::file_format> format_from(char const* flag, std::string const& name) {
    if (name.empty()) {
        return std::nullopt;
    }
    return choice_from<runlens::file_format>(flag, name == "yml" ? "yaml" : name);
}

runlens::file_format source_format(config_source const& source) {
    auto const named = format_from("--from", source.format);
    return named ? *named : runlens::format_of(source.file);
}

/// An output may lack what its format cannot hold, unless it takes the place of the input.
runlens::save_options options_for(std::string const& output, config_source const& source,
                                  common_arguments const& common) {
    bool const is_in_place = replaces_source(source, output);
    bool const keeps_format = is_in_place || output.empty() || is_nameless_stream(output);
    return {.format = keeps_format ? std::optional{source_format(source)} : std::nullopt,
            .allow_loss = !is_in_place,
            .strict = common.strict};
}

bool has_lenient_json(runlens::config const& settings) {
    return std::ranges::any_of(settings.diagnostics(),
                               [](auto const& found) { return found.code == "lenient_json"; });
}

} // namespace

runlens::config load_source(config_source const& source, common_arguments const& common) {
    return runlens::load_config(source.file, {.format = format_from("--from", source.format),
                                              .document = source.document,
                                              .limits = limits_from(common)});
}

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

void run_layout(layout_arguments const& arguments) {
    auto settings = load_source(arguments.source, arguments.common);
    runlens::layout_options const options{.world_size = arguments.world_size};
    auto [layout, diagnostics] = arguments.changes.empty()
                                     ? runlens::written_layout{read_layout(settings, options)}
                                     : change_layout(settings, arguments.changes, options);
    diagnostics.insert(diagnostics.begin(), settings.diagnostics().begin(),
                       settings.diagnostics().end());
    report(diagnostics, arguments.common);

    boost::json::object result{{"dialect", find_dialect(settings).value().name}};
    append_members(result, layout);
    result["advice"] = runlens::to_value(layout_advice(layout));
    if (arguments.rank) {
        result["rank"] = runlens::to_value(place_of(layout, *arguments.rank));
    }
    if (!arguments.output.empty()) {
        auto const more =
            runlens::save(arguments.output, settings,
                          options_for(arguments.output, arguments.source, arguments.common));
        print_diagnostics(more);
        diagnostics.insert(diagnostics.end(), more.begin(), more.end());
    }
    if (!takes_standard_output(files_of(arguments))) {
        print_record(result, diagnostics, arguments.common.format);
    }
}

} // namespace cli
