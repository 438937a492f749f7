#pragma once

// Reduces the points of one run as they stream by.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/number_text.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/format/detail/logged_text.hpp>
#include <runlens/metrics/detail/series_reducer.hpp>
#include <runlens/metrics/detail/tag_filter.hpp>
#include <runlens/metrics/metrics_result.hpp>
#include <runlens/trace/symbol_table.hpp>

#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What it means when a series goes back to its first step.
enum class restarts {
    begin_a_pass, ///< `last` is of the latest pass.
    are_reported, ///< `last` stays at the greatest step, as in XLML.
    are_ignored,
};

/// Memory is constant in the number of points for `last` and `average`, unless the series are kept
/// or may be replaced.
class run_collector {
public:
    run_collector(metrics_options const& options, tag_filter const& filter,
                  restarts meaning = restarts::are_reported)
        : options_{&options}, filter_{&filter}, restarts_{meaning} {}

    struct tag_state {
        bool admitted = false;
        bool has_restarted = false;
        bool text_has_changed = false;      ///< It has spelt two numbers, so it is no setting.
        std::optional<double> only_value{}; ///< Set while every point has had this value.
        std::int64_t point_count = 0;
        std::int64_t first_step = 0;
        std::int64_t latest_step = 0;
        std::optional<std::int64_t> first_null_step{};
        std::string plugin{}; ///< TensorBoard's writers may give it only with a tag's first value.
        series_reducer reducer{};
        std::vector<metric_point> points{};
        std::optional<std::string> text{};
    };

    symbol id_of(std::string_view name) {
        auto const id = names_.intern(name);
        while (tags_.size() <= id) {
            tags_.push_back(
                {.admitted = filter_->admits(names_[static_cast<symbol>(tags_.size())])});
        }
        return id;
    }

    tag_state& tag(symbol id) { return tags_[id]; }
    tag_state& tag(std::string_view name) { return tags_[id_of(name)]; }

    [[nodiscard]] std::string name_of(symbol id) const { return std::string{names_[id]}; }

    /// What was logged under one name is from now on under another, unless that is in use.
    void move_series(symbol from, symbol to) {
        auto moved = std::exchange(tags_[from], {.admitted = tags_[from].admitted});
        if (moved.admitted && tags_[to].admitted && tags_[to].point_count == 0) {
            tags_[to] = std::move(moved);
        }
    }

    void add_point(tag_state& state, metric_point const& point) {
        if (!state.admitted) {
            return;
        }
        if (state.point_count == 0) {
            newest_metric_step_ = state.first_step = point.step;
        } else if (point.step == state.first_step && point.step < state.latest_step) {
            state.has_restarted = true;
            if (restarts_ == restarts::begin_a_pass) {
                state.reducer.begin_pass();
            }
        }
        bool const is_constant = state.point_count == 0 || state.only_value == point.value;
        state.only_value = is_constant ? std::optional{point.value} : std::nullopt;
        ++state.point_count;
        state.latest_step = point.step;
        bool const replaces = options_->resume == resume_policy::replace;
        while (replaces && !state.points.empty() && state.points.back().step >= point.step) {
            state.points.pop_back();
        }
        if (point.step < options_->warmup_steps) {
            return;
        }
        if (replaces || options_->keep_series) {
            state.points.push_back(point);
        }
        if (!replaces) {
            state.reducer.add(point, options_->aggregate);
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
        if (state.admitted) {
            state.text = text;
        }
    }

    void add_dimension(std::string_view name, std::string_view text) {
        add_dimension(tag(name), text);
    }

    metric_run finish(std::vector<metric_source> sources, std::vector<diagnostic>& diagnostics) {
        metric_run run{.sources = std::move(sources)};
        name_redactor shown_names;
        for (symbol id = 0; id < tags_.size(); ++id) {
            auto& state = tags_[id];
            auto const name = shown_names(names_[id]);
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
                finish_metric(run, name, state, diagnostics);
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
        return state.point_count >= 2 && state.first_null_step > state.latest_step &&
               state.first_null_step != newest_metric_step_;
    }

    static std::string why_left_out(std::optional<double> value, series_reducer const& reducer) {
        if (value) {
            return " ends at " + shortest_text(*value);
        }
        return reducer.non_finite > 0 ? " has no finite point" : " has no point after the warm-up";
    }

    void finish_metric(metric_run& run, std::string const& name, tag_state& state,
                       std::vector<diagnostic>& diagnostics) const {
        bool const replaces = options_->resume == resume_policy::replace;
        if (replaces) {
            for (auto const& point : state.points) {
                state.reducer.add(point, options_->aggregate);
            }
        }
        auto const value = state.reducer.result(options_->aggregate);
        auto const subject = run.sources.front().location + ": " + name;
        if (value && std::isfinite(*value)) {
            run.metrics[name] = *value;
        } else {
            diagnostics.push_back({"metric_left_out", subject + why_left_out(value, state.reducer) +
                                                          ", so it has no value"});
        }
        if (state.has_restarted && restarts_ == restarts::are_reported && !replaces &&
            options_->aggregate == aggregation::last) {
            diagnostics.push_back(
                {"steps_restarted", subject +
                                        " goes back to its first step, but `last` is the value "
                                        "at the greatest; --resume replace gives the latest"});
        }
        if (state.reducer.non_finite > 0) {
            diagnostics.push_back(
                {"non_finite_points",
                 subject +
                     " has a point that is NaN or infinite, which no average or median counts",
                 state.reducer.non_finite});
        }
        if (options_->keep_series) {
            run.series[name] = std::move(state.points);
        }
    }

    metrics_options const* options_;
    tag_filter const* filter_;
    restarts restarts_;
    symbol_table names_;
    std::deque<tag_state> tags_;          // A name's symbol is its index here.
    std::int64_t newest_metric_step_ = 0; // Where the last metric to appear had its first point.
};

} // namespace runlens::detail
