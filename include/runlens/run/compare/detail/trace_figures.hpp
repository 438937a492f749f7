#pragma once

// The figures of two runs' traces, as a gate sees them.

#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/compare/detail/gate_wording.hpp>
#include <runlens/run/compare/detail/gated_figure.hpp>
#include <runlens/run/record/detail/older_schemas.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct compared_traces {
    run_profile const& before;
    run_profile const& after;
    compared_steps steps = choose_steps(before, after);
};

/// Neither series may be empty.
inline measured_change change_between(step_series const& before, step_series const& after) {
    return {mean_of(before.values), mean_of(after.values) - mean_of(before.values),
            uncertainty_of_change(before, after)};
}

/// Two such steps are enough to show their noise, as the mean of all has had its say.
inline measured_change change_where_it_occurs(series_pair const& steps) {
    auto const& [before, after] = steps;
    auto measured = change_between(before, after);
    if (!measured.noise && before.values.size() > 1 && after.values.size() > 1) {
        measured.noise = uncertainty_between(scatter_of_mean(before), scatter_of_mean(after));
    }
    return measured;
}

inline gated_figure figure_between(step_series const& all_before, step_series const& all_after) {
    auto const before = in_own_cycles(all_before);
    auto const after = in_own_cycles(all_after);
    gated_figure figure{gate_unit::time, change_between(before, after)};
    if (auto const occurring = where_it_occurs(before, after)) {
        figure.ordinary = change_where_it_occurs(*occurring);
        figure.ordinary_steps = gate_words::where_it_occurs;
    } else if (auto const levelled = without_stalls(before, after)) {
        figure.ordinary = change_between(levelled->first, levelled->second);
        figure.ordinary_steps = gate_words::without_long_steps;
    }
    return figure;
}

/// A stub at the end of each capture is usual, and more than that is a loss.
inline bool has_lost_steps(run_profile const& profile) {
    return std::ranges::adjacent_find(profile.steps, [](auto const& step, auto const& next) {
               return step.cut_short && step.capture == next.capture;
           }) != profile.steps.end();
}

/// Whether the later run is of the same world, and lacks the trace of a rank that the earlier has.
inline bool has_lost_ranks(compared_traces const& traces) {
    return traces.before.world_size == traces.after.world_size &&
           !std::ranges::includes(traces.after.ranks, traces.before.ranks, {}, &rank_profile::rank,
                                  &rank_profile::rank);
}

inline bool has_blind_rank(compared_traces const& traces) {
    auto const count_blind = [](run_profile const& profile) {
        return std::ranges::count_if(profile.ranks, [](auto const& rank) { return !rank.parts; });
    };
    return count_blind(traces.after) > count_blind(traces.before);
}

/// Some profilers drop a few records of every run, so only a greater share counts.
inline bool has_lost_device_events(compared_traces const& traces) {
    constexpr double most_added_share = 0.01;
    auto const share = [](run_profile const& profile) {
        return ratio(profile.lost_device_events, profile.device_events).value_or(0);
    };
    return share(traces.after) > share(traces.before) + most_added_share;
}

/// Events that are missing make a run look better than it was. In the second run that forbids a
/// pass; in the first it would trip the gate wrongly, and forbids any verdict.
inline gated_figure with_what_traces_lack(gated_figure figure, compared_traces const& traces) {
    if (traces.before.has_cut_file) {
        return obstructed(gate_words::baseline_is_cut);
    }
    if (!traces.before.parts && traces.after.parts) {
        return obstructed(gate_words::needs_device_events);
    }
    if (traces.after.has_cut_file ||
        (has_lost_steps(traces.after) && !has_lost_steps(traces.before))) {
        figure.doubt = gate_words::lost_its_end;
    } else if (traces.before.parts && !traces.after.parts) {
        figure.doubt = gate_words::needs_device_events;
    } else if (has_lost_ranks(traces)) {
        figure.doubt = gate_words::lost_ranks;
    } else if (has_blind_rank(traces) || has_lost_device_events(traces)) {
        figure.doubt = gate_words::lost_device_events;
    } else if (traces.steps.lacks_a_long_step && figure.has_steps) {
        figure.doubt = gate_words::long_step_left_out;
    }
    return figure;
}

/// An older record has only the mean time between its steps, and not what the devices did in it.
/// That will do for the step time of one rank with no skip or cycle, and for any figure that dwarfs
/// it.
inline bool is_too_uncertain(run_profile const& profile, compared_steps const& steps,
                             nanoseconds time_parts::*part) {
    constexpr nanoseconds parts_of_a_figure = 100;
    constexpr nanoseconds parts_of_a_step = 1000;
    if (!profile.step_times_are_estimated ||
        (part == nullptr && profile.ranks.size() == 1 && !skips_steps(profile) &&
         steps.before.cycle == steps.after.cycle)) {
        return false;
    }
    auto const mean = mean_of(whole_steps(profile));
    auto const figure = part == nullptr ? mean.time_ns : mean.parts.value_or(time_parts{}).*part;
    return profile.between_steps_ns >
           std::max(figure / parts_of_a_figure, mean.time_ns / parts_of_a_step);
}

/// `part` is null for the step time itself.
inline gated_figure step_figure(compared_traces const& traces, nanoseconds time_parts::*part) {
    auto const& before = traces.steps.before;
    auto const& after = traces.steps.after;
    if (!have_steps(traces.steps)) {
        return obstructed(gate_words::needs_steps);
    }
    if (traces.steps.host_ranges &&
        !(host_kept_pace(traces.before) && host_kept_pace(traces.after))) {
        return obstructed(gate_words::old_record);
    }
    if (is_too_uncertain(traces.before, traces.steps, part) ||
        is_too_uncertain(traces.after, traces.steps, part)) {
        return obstructed(gate_words::old_gaps);
    }
    if (part == nullptr) {
        return figure_between(series_of(before), series_of(after));
    }
    if (!mean_of(before).parts || !mean_of(after).parts) {
        return obstructed(gate_words::needs_device_events);
    }
    return figure_between(series_of(before, part), series_of(after, part));
}

using profile_table = std::vector<work_total> run_profile::*;

/// The names of the rows that are called `text`; failing any, of those whose name contains it.
inline std::set<std::string_view> work_named(std::string_view text, compared_traces const& traces,
                                             profile_table table) {
    std::set<std::string_view> exact;
    std::set<std::string_view> partial;
    for (auto const* const profile : {&traces.before, &traces.after}) {
        for (auto const& row : profile->*table) {
            if (row.in_steps_ns > 0 && (row.name == text || row.short_name == text)) {
                exact.insert(row.name);
            } else if (row.in_steps_ns > 0 && contains(row.name, text)) {
                partial.insert(row.name);
            }
        }
    }
    return exact.empty() ? partial : exact;
}

/// The time of some rows together, per device.
struct work_series {
    step_series series{};
    double unsampled = 0; ///< The part of each value that is a mean, for rows with no step times.
};

inline work_series work_series_of(std::set<std::string_view> const& names,
                                  run_profile const& profile, profile_table table,
                                  step_choice const& choice) {
    work_series work{{std::vector<double>(choice.places.size()), choice.cycle}};
    for (auto const& row : profile.*table) {
        if (!names.contains(row.name)) {
            continue;
        }
        bool const is_sampled = row.by_step_ns.size() == profile.steps.size();
        double const mean = ratio(row.in_steps_ns, profile.device_steps).value_or(0);
        work.unsampled += is_sampled ? 0 : mean;
        for (std::size_t i = 0; i < choice.places.size(); ++i) {
            work.series.values[i] +=
                is_sampled ? static_cast<double>(row.by_step_ns[choice.places[i]]) : mean;
        }
    }
    return work;
}

inline gated_figure work_figure(std::string_view noun, std::string_view text,
                                compared_traces const& traces, profile_table table,
                                bool ignore_noise) {
    constexpr double most_unsampled_share = 0.1;
    if (!have_steps(traces.steps)) {
        return obstructed(gate_words::needs_steps);
    }
    auto const names = work_named(text, traces, table);
    if (names.empty()) {
        return obstructed(gate_words::no_such_work(noun, text));
    }
    auto const before = work_series_of(names, traces.before, table, traces.steps.before);
    auto const after = work_series_of(names, traces.after, table, traces.steps.after);
    for (auto const* const work : {&before, &after}) {
        double const mean = mean_of(work->series.values);
        if (mean == 0) { // The metric may only have been renamed.
            return obstructed(gate_words::in_one_run);
        }
        if (work->unsampled > most_unsampled_share * mean && !ignore_noise) {
            return obstructed(gate_words::no_step_times);
        }
    }
    auto figure = figure_between(before.series, after.series);
    figure.remark = gate_words::over_several(std::ssize(names), noun);
    return figure;
}

} // namespace runlens::detail
