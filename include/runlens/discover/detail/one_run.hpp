#pragma once

// Chooses one run where a folder holds several.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/file_names.hpp>
#include <runlens/discover/detail/mlflow_paths.hpp>
#include <runlens/discover/detail/run_folder.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/io/read_file.hpp>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

namespace runlens::detail {

inline diagnostic several_runs(std::size_t count, std::filesystem::path const& kept) {
    return {diagnostic_code::several_runs, "the folder holds " + std::to_string(count) +
                                               " runs; only " + kept.string() +
                                               " is read, so name another to read that"};
}

/// The files below any of `runs`.
inline std::vector<run_file*> files_of_runs(run_folder& folder, auto const& runs) {
    std::vector<run_file*> found;
    for (auto& file : folder.files) {
        for (auto up = file.relative.parent_path(); !up.empty(); up = up.parent_path()) {
            if (runs.contains(up)) {
                found.push_back(&file);
            }
        }
    }
    return found;
}

inline void skip_other_runs(run_folder& folder, auto const& other_runs) {
    for (auto* const file : files_of_runs(folder, other_runs)) {
        file->skipped = of_another_run;
        file->is_left_out = true;
    }
}

using run_names = std::set<std::filesystem::path, natural_order>;

inline std::string series_of(std::filesystem::path const& run) {
    auto const text = without_digits(run);
    return text.substr(0, text.find_last_not_of("_-") + 1);
}

/// The folders that are each a run, by the folder that holds them. None, if the top is a run
/// itself.
inline std::map<std::filesystem::path, run_names> find_inner_runs(run_folder const& folder) {
    std::map<std::filesystem::path, run_names> runs;
    for (auto const& file : folder.files) {
        auto const own = file.relative.parent_path();
        bool const marks_a_run =
            file.kind() == file_kind::description ||
            is_any_of(plain_name(file.path).string(), {"description.json", "hparams.yaml"});
        if (marks_a_run && own.empty()) {
            return {};
        }
        // Each process of one job may describe itself, in a folder of its own.
        bool const is_of_one_process =
            is_any_of(to_lower(series_of(own.filename())), {"rank", "node", "host", "worker"});
        if ((marks_a_run && !is_of_one_process) || without_digits(own.filename()) == "version_") {
            runs[own.parent_path()].insert(own);
        }
    }
    return runs;
}

/// Lightning and Ludwig number their runs within one folder. Mixing them would make a run that
/// never was, so the last is read. Runs that are not numbered have no last.
inline void keep_last_numbered_run(run_folder& folder, std::filesystem::path const& root) {
    for (auto [parent, runs] : find_inner_runs(folder)) {
        auto const holds = "the folder holds " + std::to_string(runs.size()) + " runs";
        auto const last = runs.extract(std::prev(runs.end())).value();
        for (auto const& other : runs) {
            if (series_of(other) != series_of(last)) {
                throw error{error_code::invalid_argument,
                            holds + ", such as " + other.string() + " and " + last.string() +
                                "; name one",
                            {.file = root.string()}};
            }
        }
        if (!runs.empty()) {
            skip_other_runs(folder, runs);
            folder.diagnostics.push_back(several_runs(runs.size() + 1, last));
        }
    }
}

/// The folders of a tracker's runs, each with a text that sorts by when it started.
using tracked_runs = std::map<std::filesystem::path, std::string>;

inline tracked_runs find_mlflow_runs(run_folder& folder) {
    constexpr std::string_view start_key = "\nstart_time: ";
    tracked_runs runs;
    run_names deleted;
    for (auto& file : folder.files) {
        if (file.relative.filename() == "meta.yaml" && is_mlflow_run(file.path.parent_path())) {
            folder.try_reading(file, [&] {
                auto const text = read_file(file.path);
                if (file.relative.has_parent_path() &&
                    is_deleted_mlflow_run(text, file.relative.string())) {
                    deleted.insert(file.relative.parent_path());
                    return;
                }
                auto const at = std::min(text.find(start_key), text.size());
                runs[file.relative.parent_path()] = text.substr(at, text.find('\n', at + 1) - at);
            });
        }
    }
    for (auto* const file : files_of_runs(folder, deleted)) {
        file->skipped = "of a deleted run";
        file->is_left_out = false;
    }
    return runs;
}

/// The runs are named `run-DATE_TIME-ID`, and `latest-run` is a link to one.
inline tracked_runs find_wandb_runs(run_folder const& folder) {
    tracked_runs runs;
    for (auto const& file : folder.files) {
        auto const run = file.relative.parent_path();
        auto const name = run.filename().string();
        if (file.relative.extension() == ".wandb") {
            runs[run] = name == "latest-run" ? "~" : name.substr(name.find("run-") + 1);
        }
    }
    return runs;
}

/// A run that wandb resumed has a folder for each start, in which its log has the same name.
inline void keep_latest_tracked_run(run_folder& folder, tracked_runs runs) {
    if (runs.size() < 2) {
        return;
    }
    auto const count = runs.size();
    auto const latest =
        std::ranges::max_element(runs, {}, &tracked_runs::value_type::second)->first;
    runs.erase(latest);
    auto const own_log = std::ranges::find_if(folder.files, [&](run_file const& file) {
        return file.relative.parent_path() == latest && file.relative.extension() == ".wandb";
    });
    for (auto const& file : folder.files) {
        if (own_log != folder.files.end() &&
            file.relative.filename() == own_log->relative.filename()) {
            runs.erase(file.relative.parent_path());
        }
    }
    if (!runs.empty()) {
        skip_other_runs(folder, runs);
        folder.diagnostics.push_back(several_runs(count, latest));
    }
}

inline void keep_one_run(run_folder& folder, std::filesystem::path const& root) {
    keep_last_numbered_run(folder, root);
    keep_latest_tracked_run(folder, find_mlflow_runs(folder));
    keep_latest_tracked_run(folder, find_wandb_runs(folder));
}

} // namespace runlens::detail
