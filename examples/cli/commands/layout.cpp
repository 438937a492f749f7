#include "answers.hpp"
#include "command_files.hpp"
#include "commands.hpp"
#include "config_source.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "results.hpp"

#include <runlens/config/rank_mapping.hpp>
#include <runlens/config/read_layout.hpp>
#include <runlens/config/write_layout.hpp>
#include <runlens/format/text_table.hpp>

namespace cli {
namespace {

command_files files_of(layout_arguments const& arguments) {
    return files_of_change(arguments.source, arguments.output, !arguments.changes.empty());
}

struct layout_result {
    boost::json::object fields;
    std::vector<runlens::diagnostic> diagnostics;
};

layout_result apply_layout(layout_arguments const& arguments) {
    auto settings = load_source(arguments.source, arguments.common);
    runlens::layout_options const options{.world_size = arguments.world_size};
    auto [layout, diagnostics] = arguments.changes.empty()
                                     ? runlens::written_layout{read_layout(settings, options)}
                                     : change_layout(settings, arguments.changes, options);
    diagnostics.insert(diagnostics.begin(), settings.diagnostics().begin(),
                       settings.diagnostics().end());
    if (arguments.common.strict) {
        throw_if_any(diagnostics);
    }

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
        diagnostics.insert(diagnostics.end(), more.begin(), more.end());
    }
    return {result, diagnostics};
}

void run_layout(layout_arguments const& arguments) {
    auto const [result, diagnostics] = apply_layout(arguments);
    report(diagnostics, arguments.common);
    if (!takes_standard_output(files_of(arguments))) {
        print_record(result, diagnostics, arguments.common.format);
    }
}

void define_layout(CLI::App& command, invocation& /*call*/) {
    auto const arguments = std::make_shared<layout_arguments>();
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
    command.callback(
        [arguments] { guarded(files_of(*arguments), [&] { run_layout(*arguments); }); });
}

} // namespace

answer answer_layout(layout_arguments const& arguments) {
    layout_result result;
    guarded(files_of(arguments), [&] { result = apply_layout(arguments); });
    auto text = runlens::to_field_list(runlens::to_table(result.fields));
    result.fields["diagnostics"] = runlens::to_value(result.diagnostics);
    return {result.fields, std::move(text)};
}

command layout_command() {
    return {"layout", "Show or change the parallel layout of a config", define_layout};
}

} // namespace cli
