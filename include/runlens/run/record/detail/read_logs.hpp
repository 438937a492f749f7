#pragma once

// Reads what a run scored: its event files, its logs and its final results.

#include <runlens/discover/detail/log_places.hpp>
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
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace runlens::detail {

using log_files = std::vector<run_file*>;

/// What a log's files hold. Nothing is said of them until the log joins the record.
struct loaded_log {
    std::vector<metric_run> runs{};
    bool is_result = false;
    std::vector<diagnostic> diagnostics{};
    std::vector<std::pair<run_file*, file_failure>> failures{};
};

/// Some logs must be seen before it is known which to use. This keeps them, so that none is read
/// twice.
class log_shelf {
public:
    explicit log_shelf(run_reading const& run) : run_{&run} {}

    loaded_log const& look_at(log_files const& files) {
        auto const found = logs_.find(files);
        return found != logs_.end() ? found->second : logs_[files] = load(files);
    }

    loaded_log take(log_files const& files) {
        auto kept = logs_.extract(files);
        return kept ? std::move(kept.mapped()) : load(files);
    }

private:
    [[nodiscard]] loaded_log load(log_files const& files) const {
        metrics_options const options{.keep_series = true, .limits = run_->bounds()};
        tag_filter filter;
        filter.exclude_steps();
        loaded_log log;
        source_reader reader{options, filter, run_->decoders, log.diagnostics, tracked::latest_run};
        for (auto* const file : files) {
            try {
                reader.read(file->path.string(), file_choice::named, {}, file->kind());
            } catch (error const& failure) {
                if (run_->folder.is_one_file) {
                    throw;
                }
                log.failures.emplace_back(file, failure_of(failure));
            }
        }
        log.is_result = reader.has_only_results();
        log.runs = reader.finish();
        return log;
    }

    run_reading const* run_;
    std::map<log_files, loaded_log> logs_;
};

/// `origin` is where the files are, from the run's folder.
inline void add_log(run_reading& run, metric_joiner& metrics, std::filesystem::path const& origin,
                    loaded_log log) {
    for (auto const& [file, failure] : log.failures) {
        run.folder.skip_unusable(*file, failure);
    }
    run.note(log.diagnostics);
    auto const unread =
        left_out_within(origin.empty() ? "the event files" : origin.string(), log.diagnostics);
    auto& runs = log.runs;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        if (runs[i].sources.front().format == format_type::json) {
            runs[i]
                .dimensions.clear(); // Those dimensions would be confusion matrices and the like.
        }
        auto const prefix = runs.size() > 1 ? fmt::format("run_{}/", i) : "";
        metrics.add(origin, std::move(runs[i]), prefix, log.is_result, unread);
    }
}

/// The event files of one folder are one log, as are MLflow's files. Any other file is one by
/// itself.
inline std::filesystem::path origin_of(run_file const& file) {
    if (file.kind() == file_kind::mlflow_log) {
        return "mlflow";
    }
    if (file.kind() == file_kind::wandb_log) {
        return "wandb";
    }
    return file.kind() == file_kind::event_file ? file.relative.parent_path() : file.relative;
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

/// Whether `state` has points that `furthest` contradicts.
inline bool is_of_another_branch(log_shelf& shelf, run_file* state, run_file* furthest) {
    auto const& whole = shelf.look_at({furthest}).runs;
    auto const& own = shelf.look_at({state}).runs;
    return !whole.empty() && !own.empty() &&
           std::ranges::any_of(own.front().series, [&](auto const& series) {
               auto const other = whole.front().series.find(series.first);
               return other != whole.front().series.end() &&
                      differ_at_a_step(series.second, other->second);
           });
}

/// Each of Trainer's states holds the whole log so far, so only one is read: the furthest that is
/// sound, and of equals the one nearest the top. But a checkpoint may be left from an earlier run,
/// so the state that was written last comes first if it disagrees.
inline void read_current_state(run_reading& run, log_shelf& shelf, metric_joiner& metrics) {
    std::multimap<std::pair<std::int64_t, std::ptrdiff_t>, run_file*> by_merit;
    for (auto* const file : run.folder.holding(file_content::log)) {
        if (file->kind() != file_kind::trainer_state) {
            continue;
        }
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
        newest != states.begin() && is_of_another_branch(shelf, *newest, states.front());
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
        add_log(run, metrics, file->relative, shelf.take({file}));
        used = file->skipped ? nullptr : file;
    }
}

/// Whether the file is one part of a log that its reader makes of several.
inline bool is_part_of_a_log(run_file const& file) {
    return file.kind() == file_kind::event_file || file.kind() == file_kind::mlflow_log;
}

inline bool goes_on_from(loaded_log const& earlier, loaded_log const& later) {
    return !earlier.runs.empty() && !later.runs.empty() &&
           resumes(earlier.runs, later.runs.front());
}

/// Lightning gives each start a new `version_N`. The logs that the last one resumes are its own.
inline void take_back_resumed_logs(run_reading& run, log_shelf& shelf) {
    std::map<log_key, std::map<std::filesystem::path, log_files, natural_order>> alike;
    for (auto& file : run.folder.files) {
        if (file.content() == file_content::log && file.kind() != file_kind::mlflow_log &&
            file.kind() != file_kind::trainer_state &&
            (!file.skipped || file.skipped == of_another_run)) {
            alike[log_key_of(origin_of(file))][origin_of(file)].push_back(&file);
        }
    }
    for (auto const& [key, starts] : alike) {
        for (auto later = starts.rbegin(), earlier = std::next(later);
             earlier != starts.rend() && earlier->second.front()->skipped &&
             !later->second.front()->skipped &&
             goes_on_from(shelf.look_at(earlier->second), shelf.look_at(later->second));
             later = earlier++) {
            for (auto* const file : earlier->second) {
                file->skipped.reset();
                file->is_left_out = false;
            }
        }
    }
}

inline void read_logs(run_reading& run, metric_joiner& metrics) {
    log_shelf shelf{run};
    take_back_resumed_logs(run, shelf);
    std::map<std::filesystem::path, log_files, natural_order> by_origin;
    for (auto* const file : run.folder.holding(file_content::log)) {
        if (file->kind() != file_kind::trainer_state) {
            by_origin[origin_of(*file)].push_back(file);
        }
    }
    for (auto& [origin, files] : by_origin) {
        if (is_part_of_a_log(*files.front())) {
            add_log(run, metrics, origin, shelf.take(files));
            continue;
        }
        // Of the starts of a resumed wandb run, `latest-run` sorts first.
        std::stable_partition(files.begin(), files.end(), [](run_file const* file) {
            return file->relative.parent_path().filename() != "latest-run";
        });
        for (auto* const file : files) {
            add_log(run, metrics, origin, shelf.take({file}));
        }
    }
    read_current_state(run, shelf, metrics);
    metrics.left_out_of_all = left_out_file(run.folder, file_content::log);
}

} // namespace runlens::detail
