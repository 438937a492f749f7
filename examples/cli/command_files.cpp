#include "command_files.hpp"

#include <runlens/core/environment.hpp>

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

namespace cli {
namespace {

constexpr char const* record_mark = R"("runlens_run_record")";
constexpr char const* page_mark = "<title>runlens</title>";
constexpr char const* export_mark = R"("runlens_export")";
constexpr char const* description_mark = "runlens_version";
constexpr char const* rows_mark = R"({"job_uuid":)";

/// A flag that was not given has left an empty path.
command_files without_absent(command_files files) {
    std::erase(files.inputs, "");
    std::erase_if(files.outputs, [](auto const& output) { return output.path.empty(); });
    return files;
}

/// `--set` may write its result over the config, since that edits it and loses nothing.
command_files files_of_change(config_source const& source, std::string const& output,
                              bool is_edit) {
    command_files files{{source.file}, {{"--output", output}}};
    if (is_edit && replaces_source(source, output)) {
        files.outputs.clear();
    }
    return without_absent(std::move(files));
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

} // namespace

command_files files_of(report_arguments const& arguments) {
    return without_absent(
        {{arguments.path},
         {{"--output", arguments.output, record_mark}, {"--html", arguments.html, page_mark}}});
}

command_files files_of(diff_arguments const& arguments) {
    return without_absent(
        {{arguments.before, arguments.after}, {{"--html", arguments.html, page_mark}}});
}

command_files files_of(trace_arguments const& arguments) {
    command_files files{arguments.paths, {{"--export", arguments.export_file, export_mark}}};
    files.inputs.insert(files.inputs.end(), {arguments.rank_table, arguments.config});
    return without_absent(std::move(files));
}

command_files files_of(replay_arguments const& arguments) {
    return {arguments.paths};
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

command_files files_of(layout_arguments const& arguments) {
    return files_of_change(arguments.source, arguments.output, !arguments.changes.empty());
}

command_files files_of(ranks_arguments const& arguments) {
    return without_absent({{arguments.file}});
}

command_files files_of(describe_arguments const& arguments) {
    auto files =
        without_absent({{arguments.config}, {{"--output", arguments.output, description_mark}}});
    // The job may be told where its description is, and an earlier one there may be replaced.
    if (!std::ranges::all_of(files.outputs, runlens::detail::holds_nothing_else)) {
        auto const described = files_described(arguments);
        files.inputs.insert(files.inputs.end(), described.begin(), described.end());
    }
    return files;
}

command_files files_of(metrics_arguments const& arguments) {
    command_files files{arguments.paths};
    files.inputs.insert(files.inputs.end(), {arguments.config, arguments.run_folder.value_or("")});
    if (!arguments.export_folder.empty()) {
        // Which dataset the rows are for is known only once the config has been read.
        for (std::string const dataset : {"xlml_dataset", "benchmark_dataset"}) {
            for (char const* const table : {".metric_history.json", ".metadata_history.json"}) {
                auto const path =
                    std::filesystem::path{arguments.export_folder} / (dataset + table);
                files.outputs.push_back({"--export", path, rows_mark});
            }
        }
    }
    return without_absent(std::move(files));
}

bool replaces_source(config_source const& source, std::string const& output) {
    return !output.empty() && !runlens::detail::is_stream(output) &&
           runlens::detail::is_same_file(runlens::detail::target_of_output(output),
                                         runlens::detail::expand_home(source.file));
}

bool takes_standard_output(command_files const& files) {
    return std::ranges::any_of(files.outputs, [](auto const& output) {
        return runlens::detail::is_same_file(output.path, "/dev/stdout");
    });
}

bool is_nameless_stream(std::string const& output) {
    auto const extension = std::filesystem::path{output}.extension().string();
    return runlens::detail::is_stream(output) &&
           !runlens::detail::is_any_of(extension, {".json", ".yaml", ".yml", ".toml"});
}

} // namespace cli
