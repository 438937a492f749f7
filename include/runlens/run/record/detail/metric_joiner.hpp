#pragma once

// Joins a run's logs into one list of metrics, under names that are the same from run to run: no
// time stamp or run name enters them unless two logs clash.

#include <runlens/core/diagnostic_code.hpp>
#include <runlens/discover/detail/log_places.hpp>
#include <runlens/discover/detail/rank_names.hpp>
#include <runlens/io/detail/natural_order.hpp>
#include <runlens/metrics/detail/fault_counter.hpp>
#include <runlens/metrics/detail/left_out_wording.hpp>
#include <runlens/metrics/detail/resumed_logs.hpp>
#include <runlens/metrics/detail/same_values.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/run/record/detail/record_series.hpp>
#include <runlens/run/record/run_record.hpp>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

class metric_joiner {
public:
    explicit metric_joiner(std::vector<diagnostic>& diagnostics) : diagnostics_{&diagnostics} {}

    /// `origin` is a file, or a folder of event files, from the run's folder. Add them in natural
    /// order. `unread` says what was left out of the whole log.
    void add(std::filesystem::path const& origin, metric_run run, std::string prefix = {},
             bool is_result = false, std::optional<std::string> const& unread = {}) {
        auto const label = without_rank_folders(origin).stem().string();
        if (is_any_of(to_lower(label),
                      {"train", "training", "validation", "valid", "val", "eval", "test"})) {
            prefix = label + '/' + prefix;
        }
        began_again_ = std::max(began_again_, run.began_again);
        if (unread) {
            for (auto const& [name, value] : run.metrics) {
                run.left_out.emplace(name, *unread);
            }
            for (auto const& [name, points] : run.series) {
                run.left_out.emplace(name, *unread);
            }
        }
        for (auto const& [name, text] : run.dimensions) {
            constexpr std::string_view suffix = "/text_summary";
            auto const own = name.ends_with(suffix) ? name.size() - suffix.size() : name.size();
            dimensions[prefix + name.substr(0, own)] = text;
        }
        auto const [latest, is_new] = latest_log_.try_emplace(log_key_of(origin), added_.size());
        if (is_new || is_result || added_[latest->second].prefix != prefix ||
            !resumes(added_[latest->second].files, run)) {
            latest->second = added_.size();
            added_.push_back({origin, prefix, is_result, {}});
        }
        added_[latest->second].files.push_back(std::move(run));
    }

    std::vector<recorded_metric> finish() {
        for (auto& log : added_) {
            add_series_of(log);
        }
        constexpr std::size_t all_curve_points = 40'000; // About 0.7 MB of JSON.
        constexpr std::size_t most_points_of_a_curve = 200;
        auto const curve_points = std::clamp<std::size_t>(
            all_curve_points / std::max<std::size_t>(logs_.size(), 1), 2, most_points_of_a_curve);
        std::vector<recorded_metric> metrics;
        metrics.reserve(logs_.size());
        while (!logs_.empty()) {
            auto entry = logs_.extract(logs_.begin());
            auto const& name = entry.key();
            auto& logs = entry.mapped();
            if (logs.size() > 1) {
                take_lone_points_as_results(logs);
                drop_rounded_copies(logs);
                drop_copies(logs);
            }
            // A final result gives way to a series. Between two series, the plain name would be a
            // guess.
            bool const are_results = logs.front().is_result;
            bool const is_ambiguous =
                std::any_of(logs.begin() + 1, logs.end(), [&](auto const& log) {
                    return log.is_result == are_results || !std::isfinite(log.points.back().value);
                });
            if (logs.size() > 1 && !is_ambiguous) {
                leave_out(logs.front(), logs[1]);
            }
            for (auto& log : logs) {
                note_if_of_earlier_run(name, log);
                auto metric = record_series(std::move(log.points), curve_points);
                metric.left_out = log.left_out ? log.left_out : left_out_of_all;
                metric.name =
                    &log == logs.data() && !is_ambiguous ? name : name + '@' + log.origin.string();
                if (log.is_result) {
                    metric.last_step.reset();
                    metric.curve.clear();
                }
                if (metric.name != name) {
                    diagnostics_->push_back(
                        {diagnostic_code::name_clash, log.origin.string() +
                                                          ": another log has a different " + name +
                                                          "; this one is kept as " + metric.name});
                }
                metrics.push_back(std::move(metric));
            }
        }
        std::stable_sort(metrics.begin(), metrics.end(),
                         [](auto const& a, auto const& b) { return a.name < b.name; });
        return metrics;
    }

    std::map<std::string, std::string> dimensions;
    std::optional<std::string> left_out_of_all; ///< A log that is not read may hold any metric.

private:
    struct added_log {
        std::filesystem::path origin;
        std::string prefix;
        bool is_result;
        std::vector<metric_run> files; ///< Each resumes those before it.
    };

    struct log_piece {
        std::filesystem::path origin;
        bool is_events;
        bool is_result;
        std::vector<metric_point> points;
        std::optional<std::string> left_out;
    };

    metric_run joined(std::vector<metric_run> files) {
        if (files.size() == 1) {
            return std::move(files.front());
        }
        std::vector<diagnostic> found;
        auto log = join_files(std::move(files), {.keep_series = true}, {}, found);
        add_all_but_figures(*diagnostics_, found);
        return log;
    }

    void add_series_of(added_log& log) {
        auto run = joined(std::move(log.files));
        bool const is_events =
            !run.sources.empty() && run.sources.front().format == format_type::tensorboard_summary;
        auto const add_one = [&](std::string const& name, bool is_result,
                                 std::vector<metric_point> points) {
            auto const left_out = run.left_out.find(name);
            add_piece(
                log.prefix + name,
                {log.origin, is_events, is_result, std::move(points),
                 left_out == run.left_out.end() ? std::nullopt : std::optional{left_out->second}});
        };
        for (auto const& [name, value] : run.metrics) {
            if (!run.series.contains(name)) {
                add_one(name, true, {{0, value}});
            }
        }
        for (auto& [name, points] : run.series) {
            if (!points.empty()) {
                add_one(name, log.is_result, std::move(points));
            }
        }
    }

    static std::string shown(std::filesystem::path const& origin) {
        return origin.empty() ? "the run's own folder" : origin.string();
    }

    /// Rank 0 may log into the folder that holds `rank-1` and the others.
    static std::filesystem::path without_rank_folders(std::filesystem::path const& origin) {
        std::filesystem::path rest;
        for (auto const& part : origin) {
            if (!is_any_of(to_lower(without_digits(part)), {"rank", "rank-", "rank_"})) {
                rest /= part;
            }
        }
        return rest;
    }

    static void leave_out(log_piece& kept, log_piece const& other) {
        kept.left_out = left_out_words::other_values_in(shown(other.origin));
    }

    /// A new run may have written to one of several logs only, such as that of training.
    void note_if_of_earlier_run(std::string const& name, log_piece& log) {
        auto const end = log.points.back().wall_time;
        if (end && end < began_again_ && !log.left_out) {
            log.left_out = left_out_words::of_earlier_run;
            diagnostics_->push_back({diagnostic_code::several_runs,
                                     shown(log.origin) + ": " + name + ": " + *log.left_out});
        }
    }

    /// Of places that differ only in their numbers, and are no resumed log, one is read: they are
    /// other ranks' or other runs'.
    void add_piece(std::string const& name, log_piece piece) {
        auto& logs = logs_[name];
        auto const same = std::find_if(logs.begin(), logs.end(), [&](auto const& log) {
            return !log.is_result && !piece.is_result &&
                   without_digits(without_rank_folders(log.origin)) ==
                       without_digits(without_rank_folders(piece.origin));
        });
        if (same == logs.end()) {
            logs.push_back(std::move(piece));
            return;
        }
        same->left_out = same->left_out ? same->left_out : piece.left_out;
        if (is_part_of(piece.points, same->points)) {
            return;
        }
        if (is_part_of(same->points, piece.points)) {
            same->points = std::move(piece.points);
            return;
        }
        auto const kept_rank = rank_in_name(same->origin.string());
        if (auto const rank = rank_in_name(piece.origin.string()); rank != kept_rank) {
            if (rank < kept_rank) {
                std::swap(*same, piece);
            }
            faults_.note(diagnostic_code::rank_logs_left_out, {},
                         "several ranks log " + name + "; that of " + shown(same->origin) +
                             " is kept");
            leave_out(*same, piece);
            return;
        }
        faults_.note(diagnostic_code::several_runs, {},
                     shown(same->origin) + " and " + shown(piece.origin) + " both log " + name +
                         " from the start; the second is read, so name the first to read that");
        leave_out(piece, *same);
        *same = std::move(piece);
    }

    /// `add_hparams` repeats a final figure as a log of one point.
    static void take_lone_points_as_results(std::vector<log_piece>& logs) {
        auto const is_lone = [](log_piece const& log) { return log.points.size() == 1; };
        if (!std::ranges::all_of(logs, is_lone)) {
            for (auto& log : logs) {
                log.is_result = log.is_result || is_lone(log);
            }
        }
    }

    /// Of a log that rounds and one that does not, the exact one is kept, unless it stops sooner.
    static void drop_rounded_copies(std::vector<log_piece>& logs) {
        for (auto& log : logs) {
            auto const digits = digits_of(log.points);
            for (auto& other : logs) {
                auto const shared = std::min(log.points.size(), other.points.size());
                auto const start = std::span{log.points}.first(shared);
                if (log.is_result == other.is_result &&
                    is_rounded_copy(start, digits, other.points)) {
                    (shared == log.points.size() ? log : other).points.clear();
                }
            }
        }
        std::erase_if(logs, [](log_piece const& log) { return log.points.empty(); });
    }

    /// Trainers write one metric to several loggers, and event files round it to a float. Of logs
    /// that agree where the shorter ends, the one that goes furthest is kept.
    static void drop_copies(std::vector<log_piece>& logs) {
        auto const merit = [](log_piece const& log) {
            return std::tuple{!log.is_result, log.points.back().step, log.points.size(),
                              !log.is_events};
        };
        std::stable_sort(logs.begin(), logs.end(),
                         [&](auto const& a, auto const& b) { return merit(a) > merit(b); });
        auto const is_copy = [&](log_piece const& log) {
            auto const& kept = logs.front().points;
            auto const end = log.points.back();
            auto const digits = digits_of(log.points);
            if (log.points.size() > 1 && agree_in_order(log.points, kept)) {
                return true;
            }
            return (log.is_result || !differ_at_a_step(log.points, kept)) &&
                   std::ranges::any_of(kept, [&](auto const& point) {
                       if (log.is_result && could_be_copy({&end, 1}, digits, {&point, 1})) {
                           return true;
                       }
                       return (log.is_result || point.step == end.step) &&
                              agree_as_floats(point.value, end.value);
                   });
        };
        logs.erase(std::remove_if(logs.begin() + 1, logs.end(), is_copy), logs.end());
    }

    std::vector<diagnostic>* diagnostics_;
    fault_counter faults_{*diagnostics_};
    std::vector<added_log> added_;
    std::map<log_key, std::size_t> latest_log_; // In `added_`.
    std::map<std::string, std::vector<log_piece>> logs_;
    std::optional<double> began_again_; // In Unix seconds.
};

} // namespace runlens::detail
