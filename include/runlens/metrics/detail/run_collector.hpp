#pragma once

// Reduces the points of one run as they stream by.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/format/detail/logged_text.hpp>
#include <runlens/metrics/detail/kept_points.hpp>
#include <runlens/metrics/detail/left_out_wording.hpp>
#include <runlens/metrics/detail/restarts.hpp>
#include <runlens/metrics/detail/same_values.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <iterator>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// How a log lays out its points.
enum class log_shape {
    series,
    events,
    rows, ///< A label may yet rename a series, so none is dropped for its name until the end.
};

class run_collector {
public:
    run_collector(metrics_options const& options, tag_filter const& filter,
                  log_shape shape = log_shape::series)
        : options_{&options}, filter_{&filter}, shape_{shape} {}

    struct tag_state {
        bool is_kept = false;          ///< If not, only its steps are followed.
        bool text_has_changed = false; ///< The text has spelt two numbers, so it is no setting.
        std::optional<double> only_value{}; ///< Set while every point has had this value.
        std::int64_t point_count = 0;
        step_history steps{};
        std::optional<std::int64_t> first_null_step{};
        std::string plugin{}; ///< TensorBoard's writers may give it only with a tag's first value.
        kept_points points{};
        std::optional<std::string> text{};
        char const* left_out = nullptr; ///< What the log has for it besides its points.
    };

    symbol id_of(std::string_view name) {
        auto const id = names_.intern(name);
        while (tags_.size() <= id) {
            auto const added = names_[static_cast<symbol>(tags_.size())];
            tags_.push_back({.is_kept = filter_->may_admit(added) ||
                                        (shape_ == log_shape::rows && !is_step_name(added))});
        }
        return id;
    }

    tag_state& tag(symbol id) { return tags_[id]; }
    tag_state& tag(std::string_view name) { return tags_[id_of(name)]; }

    [[nodiscard]] std::string name_of(symbol id) const { return std::string{names_[id]}; }

    /// That of `name`, or of `name#2` and so on if that has points.
    symbol unused_id(std::string const& name) {
        auto id = id_of(name);
        for (int use = 2; tags_[id].point_count > 0; ++use) {
            id = id_of(name + '#' + std::to_string(use));
        }
        return id;
    }

    /// Gives the id under which the series goes on.
    symbol rename(symbol from, std::string const& name) {
        auto const to = unused_id(name);
        tags_[to] = std::exchange(tags_[from], {.is_kept = tags_[from].is_kept});
        return to;
    }

    void begin_file() { clock_.file_start = clock_.now; }

    void add_point(tag_state& state, metric_point const& point) {
        if (state.point_count++ == 0) {
            newest_metric_step_ = point.step;
        } else if (point.step < state.steps.latest_step() &&
                   state.first_null_step > state.steps.latest_step()) {
            state.first_null_step.reset(); // The nulls were abandoned.
        }
        bool const is_constant = state.point_count == 1 || state.only_value == point.value;
        state.only_value = is_constant ? std::optional{point.value} : std::nullopt;
        state.steps.add(point, clock_, options_->resume);
        if (state.is_kept) {
            state.points.add(point, *options_);
        }
    }

    /// Text that never changes may be a setting, such as a job's id, so it is a dimension too.
    void add_number_in_text(tag_state& state, metric_point const& point, std::string_view text) {
        add_point(state, point);
        state.text_has_changed = state.text_has_changed || (state.text && *state.text != text);
        state.text.reset();
        if (!state.text_has_changed) {
            add_dimension(state, text);
        }
    }

    /// A null is no point, unless the series ends in nulls: see `turned_null`.
    static void add_null(tag_state& state, std::int64_t step) {
        state.first_null_step = state.first_null_step.value_or(step);
    }

    /// Gives whether any series would have ended at NaN.
    bool forget_nulls_from(std::int64_t step) {
        bool mattered = false;
        for (auto& state : tags_) {
            if (state.first_null_step == step) {
                mattered = mattered || turned_null(state);
                state.first_null_step.reset();
            }
        }
        return mattered;
    }

    /// A later text for the same name replaces the earlier one.
    static void add_dimension(tag_state& state, std::string_view text) {
        if (state.is_kept) {
            state.text = text;
        }
    }

    void add_dimension(std::string_view name, std::string_view text) {
        add_dimension(tag(name), text);
    }

    metric_run finish(std::vector<metric_source> sources, std::vector<diagnostic>& diagnostics) {
        metric_run run{.sources = std::move(sources)};
        auto const of_log = restarts_of_log();
        note_restarts(run, of_log, diagnostics);
        name_redactor shown_names;
        auto const longest = std::ranges::max_element(tags_, {}, &tag_state::point_count);
        if (longest != tags_.end() && longest->point_count > 0) {
            run.first_step = longest->steps.first_step();
        }
        for (symbol id = 0; id < tags_.size(); ++id) {
            auto& state = tags_[id];
            auto const name = shown_names(names_[id]);
            if (!filter_->may_admit(name)) {
                continue;
            }
            if (state.text) {
                run.dimensions[name] = redact_logged_text(name, *state.text);
            }
            if (state.only_value && is_secret_number(name, *state.only_value)) {
                run.dimensions[name] = redacted;
                continue;
            }
            if (turned_null(state)) {
                add_point(state,
                          {*state.first_null_step, std::numeric_limits<double>::quiet_NaN()});
            }
            if (state.point_count > 0) {
                finish_metric(run, name, state, of_log, diagnostics);
            }
        }
        return run;
    }

private:
    /// No token is a number, but many metrics are about tokens.
    static bool is_secret_number(std::string const& name, double value) {
        return is_secret_name(name) && !contains(to_lower(name), "token") &&
               is_secret_at(name, shortest_text(value));
    }

    /// Strict JSON writers put null for NaN, and table writers for a column that a row lacks. It is
    /// NaN if an unbroken series turns null for good, unless at a row that brings new metrics.
    [[nodiscard]] bool turned_null(tag_state const& state) const {
        return state.point_count >= 2 && state.first_null_step > state.steps.latest_step() &&
               state.first_null_step != newest_metric_step_;
    }

    static std::string why_left_out(std::optional<double> value, series_reducer const& reducer) {
        if (value) {
            return " ends at " + shortest_text(*value);
        }
        return reducer.non_finite > 0
                   ? " has no finite point"
                   : " has no point after the warm-up, outside an abandoned branch";
    }

    [[nodiscard]] std::vector<restart> restarts_of(tag_state const& state) const {
        if (options_->resume == resume_policy::keep_all) {
            return {};
        }
        auto own = state.steps.restarts(options_->resume, shape_ == log_shape::events);
        bool const are_late_rows = options_->resume == resume_policy::drop_abandoned &&
                                   !own.empty() &&
                                   state.steps.latest_step() < own.front().from_step &&
                                   std::ranges::any_of(tags_, [&](tag_state const& other) {
                                       return other.steps.outlasts(own.front());
                                   });
        return are_late_rows ? std::vector<restart>{} : own;
    }

    /// A column of steps is left out, as it goes back wherever one label's rows follow another's.
    [[nodiscard]] std::vector<restart> restarts_of_log() const {
        std::vector<restart> all;
        for (symbol id = 0; id < tags_.size() && clock_.last_turn > 0; ++id) {
            if (!counter_named(names_[id])) {
                auto const own = restarts_of(tags_[id]);
                std::ranges::copy_if(own, std::back_inserter(all), [](restart const& one) {
                    return one.to_step < one.from_step;
                });
            }
        }
        return distinct_restarts(std::move(all));
    }

    static void note_restarts(metric_run& run, std::vector<restart> const& of_log,
                              std::vector<diagnostic>& diagnostics) {
        for (auto const& one : of_log) {
            run.began_again = one.is_from_scratch ? one.wall_time : run.began_again;
        }
        if (!of_log.empty()) {
            diagnostics.push_back(
                {diagnostic_code::steps_replaced,
                 fmt::format("{}: the log goes back from step {} to step {}; the branch that it "
                             "abandoned is left out",
                             run.sources.front().location, of_log.front().from_step,
                             of_log.front().to_step),
                 std::ssize(of_log)});
        }
    }

    [[nodiscard]] static abandoned_points abandoned_of(tag_state const& state,
                                                       std::vector<restart> const& own,
                                                       std::vector<restart> const& of_log) {
        std::vector<series_cut> cuts;
        cuts.reserve(own.size());
        for (auto const& one : own) {
            cuts.push_back({one.index, one.to_step});
        }
        for (auto const& one : of_log) {
            if (auto const cut = one.is_from_scratch ? std::nullopt : state.steps.cut_by(one)) {
                cuts.push_back(*cut);
            }
        }
        return abandoned_points{std::move(cuts)};
    }

    /// Going back to the first step need be no restart. What came before may be another seed's or
    /// rank's log if it has a file of its own, or if it went as far as the run that follows it.
    [[nodiscard]] static bool hides_another_run(tag_state const& state,
                                                std::vector<restart> const& own,
                                                std::vector<restart> const& of_log,
                                                reduced_series const& series) {
        bool const log_began_again = std::ranges::any_of(of_log, &restart::is_from_scratch);
        auto const begins_a_run = [&](restart const& one) {
            bool const was_finished = log_began_again && one.from_step >= state.steps.latest_step();
            return one.is_from_scratch && (one.begins_a_file || was_finished);
        };
        if (std::ranges::none_of(own, begins_a_run)) {
            return false;
        }
        std::span rest{series.abandoned};
        while (!rest.empty()) {
            auto const size = static_cast<std::size_t>(
                std::ranges::is_sorted_until(rest, {}, &metric_point::step) - rest.begin());
            if (!is_part_of(rest.first(size), series.points)) {
                return true;
            }
            rest = rest.subspan(size);
        }
        return series.abandoned
            .empty(); // The abandoned points were not kept, and cannot be compared.
    }

    void finish_metric(metric_run& run, std::string const& name, tag_state& state,
                       std::vector<restart> const& of_log,
                       std::vector<diagnostic>& diagnostics) const {
        bool const only_counts = of_log.empty() && counter_named(name) && tags_.size() > 1;
        auto const own = only_counts ? std::vector<restart>{} : restarts_of(state);
        auto series = std::move(state.points).reduce(abandoned_of(state, own, of_log), *options_);
        auto const value = series.figure.result(options_->aggregate);
        auto const subject = run.sources.front().location + ": " + name;
        if (value && std::isfinite(*value)) {
            run.metrics[name] = *value;
        } else {
            diagnostics.push_back(
                {diagnostic_code::metric_left_out,
                 subject + why_left_out(value, series.figure) + ", so it has no value"});
        }
        if (series.figure.non_finite > 0) {
            diagnostics.push_back(
                {diagnostic_code::non_finite_points,
                 subject +
                     " has a point that is NaN or infinite, which no average or median counts",
                 series.figure.non_finite});
        }
        if (std::ranges::any_of(of_log, [&](restart const& one) {
                return one.is_from_scratch && state.steps.ended_before(one);
            })) {
            run.left_out[name] = left_out_words::of_earlier_run;
            diagnostics.push_back(
                {diagnostic_code::several_runs, subject + ": " + run.left_out[name]});
        } else if (hides_another_run(state, own, of_log, series)) {
            run.left_out[name] = left_out_words::earlier_part;
        } else if (state.left_out != nullptr) {
            run.left_out[name] = state.left_out;
        }
        if (options_->keep_series) {
            run.series[name] = std::move(series.points);
        }
    }

    metrics_options const* options_;
    tag_filter const* filter_;
    log_shape shape_;
    log_clock clock_;
    symbol_table names_;
    std::deque<tag_state> tags_;          // A name's symbol is its index here.
    std::int64_t newest_metric_step_ = 0; // Where the last metric to appear had its first point.
};

} // namespace runlens::detail
