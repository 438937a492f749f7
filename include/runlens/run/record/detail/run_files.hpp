#pragma once

// Finds a run's files, and keeps account of what became of each.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/list_files.hpp>
#include <runlens/run/record/detail/file_content.hpp>
#include <runlens/run/record/detail/one_run.hpp>
#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_reader.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runlens::detail {

inline std::vector<run_file*> traces_of_format(run_folder& folder, std::string_view format) {
    auto traces = folder.holding({file_content::trace});
    std::erase_if(traces, [&](run_file const* file) { return file->trace_format != format; });
    return traces;
}

/// JAX writes each profile twice: as XPlane, and as JSON that may be cut short.
inline void skip_json_twins(run_folder& folder) {
    std::set<std::filesystem::path> sessions;
    for (auto const* const file : traces_of_format(folder, xplane_format)) {
        sessions.insert(file->path.parent_path() / plain_name(file->path).stem().stem());
    }
    for (auto* const file : traces_of_format(folder, chrome_format)) {
        if (sessions.contains(file->path.parent_path() / plain_name(file->path).stem().stem())) {
            file->skipped = "repeats the XPlane profile beside it";
        }
    }
}

/// Lightning writes a trace for each stage. Their steps are not alike, so training's are kept.
inline void skip_evaluation_traces(run_folder& folder) {
    auto const is_evaluation = [](run_file const* file) {
        return contains_any_of(plain_name(file->path).string(),
                               {"validation_step.", "test_step.", "predict_step."});
    };
    auto const traces = traces_of_format(folder, chrome_format);
    if (!std::all_of(traces.begin(), traces.end(), is_evaluation)) {
        for (auto* const file : traces) {
            if (is_evaluation(file)) {
                file->skipped = "not of training; name it to read it";
            }
        }
    }
}

inline run_folder find_run_files(std::filesystem::path const& given, decoder decode,
                                 std::vector<trace_reader> const& readers) {
    auto const root = expand_home(given);
    std::error_code ignored; // Opening the file will report it.
    if (root == "-" || std::filesystem::is_other(root, ignored)) {
        throw error{error_code::invalid_argument,
                    "a run must be a folder or a file, not a pipe",
                    {.file = input_name(root)}};
    }
    if (!std::filesystem::is_directory(root, ignored)) {
        auto const [content, format] = look_into(root, decode, readers);
        bool const is_known = content != file_content::unknown; // If not, a reader will say why.
        return {{{root, root.filename(), is_known ? content : file_content::trace, format}}, true};
    }
    auto listing = list_files(root);
    run_folder folder{.diagnostics = std::move(listing.diagnostics)};
    for (auto const& path : listing.skipped) {
        folder.unlisted.push_back(path.lexically_relative(root));
    }
    for (auto const& path : listing.files) {
        auto& file = folder.files.emplace_back(run_file{path, path.lexically_relative(root)});
        if (std::find(file.relative.begin(), file.relative.end(), ".git") == file.relative.end()) {
            folder.try_reading(file, [&] {
                auto const [content, format] = look_into(path, decode, readers);
                file.content = content;
                file.trace_format = format;
                file.was_opened = true;
            });
        }
        if (!file.skipped && file.content == file_content::unknown) {
            file.skipped = "no part of a run record";
        }
    }
    keep_one_run(folder, root);
    skip_json_twins(folder);
    skip_evaluation_traces(folder);
    return folder;
}

inline file_role role_of(run_file const& file) {
    switch (file.skipped ? file_content::unknown : file.content) {
    case file_content::description:
        return file_role::description;
    case file_content::config:
        return file_role::config;
    case file_content::rank_table:
        return file_role::rank_table;
    case file_content::events:
    case file_content::metric_log:
    case file_content::mlflow_log:
    case file_content::trainer_state:
        return file_role::metrics;
    case file_content::trace:
        return file_role::trace;
    default:
        return file_role::skipped;
    }
}

inline std::vector<file_group> group_files(run_folder const& folder) {
    constexpr std::size_t most_named = 20;
    std::map<std::pair<file_role, std::optional<std::string>>, file_group> groups;
    for (auto const& file : folder.files) {
        auto const role = role_of(file);
        auto& group =
            groups.try_emplace({role, file.skipped}, file_group{role, file.skipped}).first->second;
        if (++group.count <= std::int64_t{most_named}) {
            group.paths.push_back(file.relative.string());
        }
    }
    std::vector<file_group> list;
    for (auto& entry : groups) {
        list.push_back(std::move(entry.second));
    }
    return list;
}

} // namespace runlens::detail
