#include "config_source.hpp"
#include "console.hpp"

#include <runlens/config/load.hpp>

namespace cli {
namespace {

runlens::file_format source_format(config_source const& source) {
    auto const named = format_from("--from", source.format);
    return named ? *named : runlens::format_of(source.file);
}

/// Whether the output is the config's own file, under any spelling or link.
bool replaces_source(config_source const& source, std::string const& output) {
    return !output.empty() && !runlens::detail::is_stream(output) &&
           runlens::detail::is_same_file(runlens::detail::target_of_output(output),
                                         runlens::detail::expand_home(source.file));
}

} // namespace

std::optional<runlens::file_format> format_from(char const* flag, std::string const& name) {
    if (name.empty()) {
        return std::nullopt;
    }
    return choice_from<runlens::file_format>(flag, name == "yml" ? "yaml" : name);
}

runlens::config load_source(config_source const& source, common_arguments const& common) {
    return runlens::load_config(source.file, {.format = format_from("--from", source.format),
                                              .document = source.document,
                                              .limits = limits_from(common)});
}

runlens::save_options options_for(std::string const& output, config_source const& source,
                                  common_arguments const& common) {
    bool const is_in_place = replaces_source(source, output);
    bool const keeps_format = is_in_place || output.empty() || is_nameless_stream(output);
    return {.format = keeps_format ? std::optional{source_format(source)} : std::nullopt,
            .allow_loss = !is_in_place,
            .strict = common.strict};
}

command_files files_of_change(config_source const& source, std::string const& output,
                              bool is_edit) {
    command_files files{{source.file}, {{"--output", output}}};
    if (is_edit && replaces_source(source, output)) {
        files.outputs.clear();
    }
    return files;
}

} // namespace cli
