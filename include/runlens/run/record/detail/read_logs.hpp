#pragma once

// Reads what a run scored: its event files, its logs and its final results.

#include <runlens/metrics/detail/resumed_logs.hpp>
#include <runlens/metrics/readers/detail/source_reader.hpp>
#include <runlens/run/record/detail/left_out.hpp>
#include <runlens/run/record/detail/metric_joiner.hpp>
#include <runlens/run/record/detail/run_reading.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `origin` is where the files are, from the run's folder.
inline void read_log(run_reading& run, metric_joiner& metrics, std::filesystem::path const& origin,
                     std::vector<run_file*> const& files) {
    metrics_options const options{.keep_series = true, .limits = run.bounds()};
    tag_filter filter;
    filter.exclude_steps();
    source_reader reader{options, filter, run.decoders, run.folder.diagnostics,
                         tracked::latest_run};
    auto const diagnostics_before = run.folder.diagnostics.size();
    for (auto* const file : files) {
        run.folder.try_reading(*file,
                               [&] { reader.read(file->path.string(), file_choice::named); });
    }
    bool const is_result = reader.has_only_results();
    auto runs = reader.finish();
    auto const unread =
        left_out_within(origin.empty() ? "the event files" : origin.string(),
                        std::span{run.folder.diagnostics}.subspan(diagnostics_before));
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (runs[i].sources.front().format == format_type::json) {
            runs[i].dimensions.clear(); // They would be confusion matrices and the like.
        }
        auto const prefix = runs.size() > 1 ? fmt::format("run_{}/", i) : "";
        metrics.add(origin, std::move(runs[i]), prefix, is_result, unread);
    }
}

/// The event files of one folder are one log, as are MLflow's files. Any other file is one by
/// itself.
inline std::filesystem::path origin_of(run_file const& file) {
    if (file.content == file_content::mlflow_log) {
        return "mlflow";
    }
    if (file.relative.extension() == ".wandb") {
        return "wandb";
    }
    return file.content == file_content::events ? file.relative.parent_path() : file.relative;
}

/// 0 if the head of the file does not say.
inline std::int64_t step_of_state(run_reading const& run, run_file const& file) {
    constexpr std::string_view key = "\"global_step\":";
    file_source bytes{file.path};
    auto const decoded = run.decoders.decode(bytes, file.path.string(), run.bounds());
    read_window window{*decoded, trace_file::head_bytes};
    auto const head = window.peek(trace_file::head_bytes);
    auto const at = head.find(key);
    return at == std::string_view::npos
               ? 0
               : parse_integer(leading_digits(trim(head.substr(at + key.size())))).value_or(0);
}

inline std::filesystem::path output_folder_of(run_file const& state) {
    auto const folder = state.relative.parent_path();
    return contains(folder.filename().string(), "checkpoint") ? folder.parent_path() : folder;
}

/// A log with every point, or an empty one. What is wrong with it is said when it is read in
/// earnest.
inline metric_run look_at_log(run_reading const& run, std::vector<run_file*> const& files) {
    metrics_options const options{.keep_series = true, .limits = run.bounds()};
    tag_filter const everything;
    std::vector<diagnostic> ignored;
    source_reader reader{options, everything, run.decoders, ignored};
    for (auto const* const file : files) {
        reader.read(file->path.string(), file_choice::any_readable);
    }
    auto runs = reader.finish();
    return runs.empty() ? metric_run{} : std::move(runs.front());
}

/// Whether `state` has points that `furthest` contradicts.
inline bool is_of_another_branch(run_reading const& run, run_file* state, run_file* furthest) {
    auto whole = look_at_log(run, {furthest}).series;
    return std::ranges::any_of(look_at_log(run, {state}).series, [&](auto const& series) {
        return differ_at_a_step(series.second, whole[series.first]);
    });
}

/// Each of Trainer's states holds the whole log so far, so only one is read: the furthest that is
/// sound, and of equals the one nearest the top. But a checkpoint may be left from an earlier run,
/// so the state that was written last comes first if it disagrees.
inline void read_current_state(run_reading& run, metric_joiner& metrics) {
    std::multimap<std::pair<std::int64_t, std::ptrdiff_t>, run_file*> by_merit;
    for (auto* const file : run.folder.holding({file_content::trainer_state})) {
        run.folder.try_reading(*file, [&] {
            by_merit.emplace(std::pair{-step_of_state(run, *file),
                                       std::distance(file->relative.begin(), file->relative.end())},
                             file);
        });
    }
    std::vector<run_file*> states;
    std::ranges::transform(by_merit, std::back_inserter(states),
                           [](auto const& entry) { return entry.second; });
    auto const newest = std::ranges::max_element(states, {}, [](run_file const* file) {
        std::error_code gone;
        return last_write_time(file->path, gone);
    });
    bool const has_stale_states =
        newest != states.begin() && is_of_another_branch(run, *newest, states.front());
    if (has_stale_states) {
        std::iter_swap(states.begin(), newest);
    }
    run_file const* used = nullptr;
    for (auto* const file : states) {
        if (used != nullptr) {
            file->skipped = record_words::used_instead(used->relative);
            file->is_left_out =
                has_stale_states || output_folder_of(*file) != output_folder_of(*used);
            continue;
        }
        read_log(run, metrics, file->relative, {file});
        used = file->skipped ? nullptr : file;
    }
}

/// Lightning gives each start a new `version_N`. The logs that the last one resumes are its own.
inline void take_back_resumed_logs(run_reading& run) {
    std::map<log_key, std::map<std::filesystem::path, std::vector<run_file*>, natural_order>> alike;
    for (auto& file : run.folder.files) {
        if ((file.content == file_content::events || file.content == file_content::metric_log) &&
            (!file.skipped || file.skipped == record_words::of_another_run)) {
            alike[log_key_of(origin_of(file))][origin_of(file)].push_back(&file);
        }
    }
    for (auto const& [key, starts] : alike) {
        for (auto later = starts.rbegin(), earlier = std::next(later);
             earlier != starts.rend() && earlier->second.front()->skipped &&
             !later->second.front()->skipped &&
             resumes({look_at_log(run, earlier->second)}, look_at_log(run, later->second));
             later = earlier++) {
            for (auto* const file : earlier->second) {
                file->skipped.reset();
                file->is_left_out = false;
            }
        }
    }
}

inline void read_logs(run_reading& run, metric_joiner& metrics) {
    take_back_resumed_logs(run);
    std::map<std::filesystem::path, std::vector<run_file*>, natural_order> by_origin;
    for (auto* const file : run.folder.holding(
             {file_content::events, file_content::metric_log, file_content::mlflow_log})) {
        by_origin[origin_of(*file)].push_back(file);
    }
    for (auto& [origin, files] : by_origin) {
        if (files.front()->content != file_content::metric_log) {
            read_log(run, metrics, origin, files);
            continue;
        }
        // Of the starts of a resumed wandb run, `latest-run` sorts first.
        std::stable_partition(files.begin(), files.end(), [](run_file const* file) {
            return file->relative.parent_path().filename() != "latest-run";
        });
        for (auto* const file : files) {
            read_log(run, metrics, origin, {file});
        }
    }
    read_current_state(run, metrics);
    metrics.left_out_of_all =
        left_out_file(run.folder, {file_content::events, file_content::metric_log,
                                   file_content::mlflow_log, file_content::trainer_state});
}

} // namespace runlens::detail
