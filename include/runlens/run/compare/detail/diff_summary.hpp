#pragma once

// Chooses what to say of a comparison in a few sentences.

#include <runlens/format/detail/scalar_text.hpp>
#include <runlens/run/compare/detail/diff_wording.hpp>
#include <runlens/run/compare/run_diff.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The step time or the span, and then its parts.
inline std::vector<time_change> all_times(run_diff const& result) {
    auto times = result.parts;
    if (auto const& whole = result.step_time ? result.step_time : result.span) {
        times.insert(times.begin(), *whole);
    }
    return times;
}

/// Nothing for idle time.
inline std::optional<kernel_type> type_of_work_in(std::string_view part) {
    if (part == "compute") {
        return kernel_type::computation;
    }
    if (part == "exposed_communication") {
        return kernel_type::communication;
    }
    if (part == "exposed_memory") {
        return kernel_type::memory;
    }
    return std::nullopt;
}

/// The part that moved furthest the way that the whole did, and the work that did so within it.
/// The result must have parts.
inline diff_words::main_cause find_main_cause(run_diff const& result, nanoseconds change) {
    auto const along = [&](auto const& row) { return change > 0 ? row.change_ns : -row.change_ns; };
    auto const& part = *std::ranges::max_element(result.parts, {}, along);
    auto const two_thirds = std::abs(change) / 3 * 2;
    diff_words::main_cause cause{change > 0, part, along(part) > two_thirds};

    auto const type = type_of_work_in(part.name);
    auto const kernel = std::ranges::find_if(result.kernels, [&](auto const& row) {
        return type && row.type == type && along(row) > 0;
    });
    if (kernel == result.kernels.end()) {
        return cause;
    }
    cause.work = *kernel;
    // A kernel that is new may only be another name for one that is gone; its operator then says
    // more.
    bool const came_or_went =
        kernel->kind == work_change_kind::added || kernel->kind == work_change_kind::removed;
    auto const owner =
        std::ranges::find_if(result.operators, [&](auto const& row) { return along(row) > 0; });
    if (came_or_went && type == kernel_type::computation && owner != result.operators.end()) {
        cause.work_noun = "operator";
        cause.work = *owner;
    }
    return cause;
}

/// Whether the ordinary steps show a change that stalls hide or reverse in the mean.
inline bool stalls_hide_a_change(run_diff const& result) {
    auto const& ordinary = result.ordinary_step_time;
    return result.step_time && ordinary && ordinary->certainty == certainty::beyond_noise &&
           (result.step_time->certainty != certainty::beyond_noise ||
            (result.step_time->change_ns > 0) != (ordinary->change_ns > 0));
}

inline void summarize_times(std::vector<std::string>& sentences, run_diff const& result) {
    constexpr double least_memory_change = 0.01;
    auto const& time = result.step_time ? result.step_time : result.span;
    if (result.ordinary_step_time && stalls_hide_a_change(result)) {
        sentences.push_back(
            diff_words::time_changed(diff_words::ordinary_step_time, *result.ordinary_step_time));
    }
    if (time && time->change_ns != 0) {
        sentences.push_back(diff_words::time_changed(
            result.step_time ? diff_words::step_time : diff_words::span, *time));
        if (!result.parts.empty() && time->certainty != certainty::within_noise) {
            sentences.push_back(diff_words::caused_by(find_main_cause(result, time->change_ns)));
        }
    }
    if (!time || (time->change_ns != 0 && time->certainty != certainty::within_noise)) {
        auto const range = std::ranges::find_if(result.host_ranges, [&](auto const& row) {
            return !time || (row.change_ns > 0) == (time->change_ns > 0);
        });
        if (range != result.host_ranges.end()) {
            sentences.push_back(diff_words::range_changed(*range, result.basis));
        }
    }
    if (auto const& peak = result.peak_memory;
        peak && std::abs(peak->relative.value_or(0)) >= least_memory_change) {
        sentences.push_back(diff_words::memory_changed(*peak));
    }
}

inline void summarize_settings(std::vector<std::string>& sentences, run_diff const& result) {
    auto const say = [&](char const* opening, std::vector<config_change> const& changes) {
        if (!changes.empty()) {
            sentences.push_back(diff_words::changes(opening, changes));
        }
    };
    say(diff_words::config_changed, result.config);
    say(diff_words::settings_changed, result.dimensions);
    auto setup = result.setup; // What is merely not known of one run is no difference.
    std::erase_if(setup, [](auto const& change) { return change.kind != change_kind::changed; });
    say(diff_words::setup_changed, setup);
    for (auto const& change : result.setup) {
        if (change.path == "straggler_rank" && change.kind != change_kind::changed) {
            bool const is_first = change.kind == change_kind::removed;
            sentences.push_back(diff_words::straggler_in_one_run(
                scalar_text(is_first ? change.before : change.after), is_first));
        }
    }
}

/// A metric that is no longer finite is the worst.
inline std::string summarize_metrics(std::vector<metric_change> const& metrics) {
    std::vector<metric_change> worse;
    std::int64_t in_one = 0;
    for (auto const& row : metrics) {
        if (row.direction == metric_direction::added ||
            row.direction == metric_direction::removed) {
            ++in_one;
        } else if (row.direction == metric_direction::not_finite && !row.after) {
            worse.insert(worse.begin(), row);
        } else if (row.is_better == false && row.certainty != certainty::within_noise) {
            worse.push_back(row);
        }
    }
    return diff_words::metrics_changed(std::ssize(metrics) - in_one, in_one, worse);
}

inline std::vector<std::string> summarize_diff(run_diff const& result) {
    std::vector<std::string> sentences;
    if (result.differs) {
        if (auto const& work = result.workload; work && work->work_factor && work->throughput) {
            sentences.push_back(
                diff_words::throughput_changed(*work->work_factor, *work->throughput));
        }
        summarize_times(sentences, result);
        summarize_settings(sentences, result);
        if (!result.metrics.empty()) {
            sentences.push_back(summarize_metrics(result.metrics));
        }
    }
    return sentences;
}

} // namespace runlens::detail
