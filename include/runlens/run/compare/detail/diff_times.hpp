#pragma once

// Step time, and what its change is made of.

#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/analysis/serving.hpp>
#include <runlens/job/detail/job_steps.hpp>
#include <runlens/run/compare/detail/compared_steps.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline constexpr std::array<std::pair<char const*, nanoseconds time_parts::*>, 4> named_parts{
    {{"compute", &time_parts::compute_ns},
     {"exposed_communication", &time_parts::exposed_communication_ns},
     {"exposed_memory", &time_parts::exposed_memory_ns},
     {"idle", &time_parts::idle_ns}}};

/// The mean step, of which only the time and its parts are filled in. These add up to it.
inline run_step mean_of(step_choice const& choice) {
    return mean_step(choice.steps);
}

/// The mean device's span, as if it were the one step.
inline step_choice whole_capture(run_profile const& profile) {
    return {{0}, {{.time_ns = profile.span_ns.value_or(0), .parts = profile.parts}}};
}

inline step_series series_of(step_choice const& choice) {
    return {times_of(choice), choice.cycle};
}

inline step_series series_of(step_choice const& choice, nanoseconds time_parts::*part) {
    step_series series{.cycle = choice.cycle};
    for (auto const& step : choice.steps) {
        series.values.push_back(static_cast<double>(step.parts.value_or(time_parts{}).*part));
    }
    return series;
}

inline time_change compare_times(std::string name, std::pair<nanoseconds, nanoseconds> means,
                                 std::optional<uncertainty> noise, time_basis basis) {
    auto const change = means.second - means.first;
    auto const margin = margin_of(noise);
    time_change result{std::move(name), means.first, means.second, change,
                       ratio(change, means.first)};
    if (margin) {
        result.margin_ns = std::llround(std::min(*margin, static_cast<double>(greatest_time)));
    }
    result.certainty = basis == time_basis::step ? certainty_of(static_cast<double>(change), margin)
                                                 : certainty::no_steps;
    return result;
}

/// Nothing if neither run has a stall.
inline std::optional<time_change> compare_ordinary_steps(compared_steps const& steps) {
    auto const levelled = without_stalls(series_of(steps.before), series_of(steps.after));
    if (!levelled) {
        return std::nullopt;
    }
    auto const& [before, after] = *levelled;
    auto const mean = [](step_series const& series) {
        return std::llround(std::min(mean_of(series.values), static_cast<double>(greatest_time)));
    };
    return compare_times("ordinary_step_time", {mean(before), mean(after)},
                         uncertainty_of_change(before, after), time_basis::step);
}

inline work_change_kind kind_of_change(work_change const& row) {
    // Runs of different lengths catch a rare call at slightly different rates.
    constexpr double same_rate = 0.01;
    if (row.before_calls == 0 || row.after_calls == 0) {
        return row.before_calls == 0 ? work_change_kind::added : work_change_kind::removed;
    }
    if (std::abs(row.after_calls - row.before_calls) > same_rate * row.before_calls) {
        return row.after_calls > row.before_calls ? work_change_kind::more_calls
                                                  : work_change_kind::fewer_calls;
    }
    return row.change_ns > 0 ? work_change_kind::slower : work_change_kind::faster;
}

/// How many steps or captures, of all devices or hosts, the sums of a table are over. At least 1.
inline std::int64_t units_of(run_profile const& profile,
                             std::vector<work_total> run_profile::*table, time_basis basis) {
    bool const is_of_host = table == &run_profile::host_ranges;
    auto const steps = is_of_host ? profile.host_steps : profile.device_steps;
    auto const captures = is_of_host ? profile.host_captures : profile.device_captures;
    return std::max<std::int64_t>(basis == time_basis::step ? steps : captures, 1);
}

inline std::vector<work_change> compare_work(run_profile const& before, run_profile const& after,
                                             std::vector<work_total> run_profile::*table,
                                             time_basis basis) {
    bool const by_step = basis == time_basis::step;
    std::map<std::string_view, work_change> by_name;
    auto const add = [&](run_profile const& profile, nanoseconds work_change::*time,
                         double work_change::*calls) {
        auto const units = units_of(profile, table, basis);
        for (auto const& total : profile.*table) {
            auto& row =
                by_name
                    .try_emplace(
                        total.name,
                        work_change{total.name, total.short_name.value_or(total.name), total.type})
                    .first->second;
            row.*time =
                saturating_add(row.*time, (by_step ? total.in_steps_ns : total.total_ns) / units);
            row.*calls += ratio(by_step ? total.calls_in_steps : total.calls, units).value_or(0);
        }
    };
    add(before, &work_change::before_ns, &work_change::before_calls);
    add(after, &work_change::after_ns, &work_change::after_calls);
    std::vector<work_change> rows;
    for (auto& [name, row] : by_name) {
        row.change_ns = row.after_ns - row.before_ns;
        row.kind = kind_of_change(row);
        bool const has_other_calls = row.before_calls != row.after_calls &&
                                     row.kind != work_change_kind::slower &&
                                     row.kind != work_change_kind::faster;
        if (row.change_ns != 0 || has_other_calls) {
            rows.push_back(std::move(row));
        }
    }
    std::stable_sort(rows.begin(), rows.end(), [](auto const& a, auto const& b) {
        return std::abs(a.change_ns) > std::abs(b.change_ns);
    });
    return rows;
}

inline bool have_the_same_ranks(run_profile const& before, run_profile const& after) {
    return std::ranges::equal(before.ranks, after.ranks, {}, &rank_profile::rank,
                              &rank_profile::rank);
}

inline bool have_steps(compared_steps const& steps) {
    return !steps.before.steps.empty() && !steps.after.steps.empty();
}

inline step_choice steps_of_phase(run_profile const& profile, serving_phase phase) {
    auto const all = whole_steps(profile);
    return steps_where(all, [&](std::size_t i) { return all.steps[i].phase == phase; });
}

/// The name of a phase's figure, in a table and in a gate.
inline std::string time_name_of(serving_phase phase) {
    return std::string{enum_name(phase).value_or("")} + "_time";
}

inline std::vector<phase_change> compare_phases(run_profile const& before,
                                                run_profile const& after) {
    std::vector<phase_change> rows;
    for (auto const& [phase, name] : enumerators<serving_phase>) {
        auto const a = steps_of_phase(before, phase);
        auto const b = steps_of_phase(after, phase);
        if (!a.steps.empty() && !b.steps.empty()) {
            rows.push_back(
                {phase,
                 compare_times(time_name_of(phase), {mean_of(a).time_ns, mean_of(b).time_ns},
                               uncertainty_of_change(series_of(a), series_of(b)), time_basis::step),
                 summarize_serving(a.steps).front().tokens_per_second,
                 summarize_serving(b.steps).front().tokens_per_second});
        }
    }
    return rows;
}

/// Whether the phases have other shares of the two runs' batches, so that their mean steps are
/// unlike.
inline bool phases_differ(run_profile const& before, run_profile const& after) {
    constexpr double least_difference = 0.02;
    auto const share = [](run_profile const& profile, serving_phase phase) {
        return ratio(std::ssize(steps_of_phase(profile, phase).steps),
                     std::ssize(whole_steps(profile).steps))
            .value_or(0);
    };
    auto const has_phases = [](run_profile const& profile) {
        return !summarize_serving(profile.steps).empty();
    };
    return has_phases(before) && has_phases(after) &&
           std::ranges::any_of(enumerators<serving_phase>, [&](auto const& named) {
               auto const a = share(before, named.first);
               auto const b = share(after, named.first);
               return std::abs(a - b) > least_difference * std::max(a, b);
           });
}

inline void diff_times(run_diff& result, run_profile const& before, run_profile const& after,
                       compared_steps const& steps) {
    bool const by_step = have_steps(steps);
    bool const are_host_only =
        !before.parts && !after.parts && !before.host_ranges.empty() && !after.host_ranges.empty();
    bool const has_whole = by_step || (before.span_ns && after.span_ns);
    if (has_whole || are_host_only) {
        result.basis = by_step ? time_basis::step : time_basis::capture;
    }
    if (are_host_only) {
        result.host_ranges = compare_work(before, after, &run_profile::host_ranges, result.basis);
    }
    if (!has_whole) {
        return;
    }
    auto const a = by_step ? steps.before : whole_capture(before);
    auto const b = by_step ? steps.after : whole_capture(after);
    auto const mean_a = mean_of(a);
    auto const mean_b = mean_of(b);
    auto& whole = by_step ? result.step_time : result.span;
    whole = compare_times(by_step ? "step_time" : "span", {mean_a.time_ns, mean_b.time_ns},
                          uncertainty_of_change(series_of(a), series_of(b)), result.basis);
    result.ordinary_step_time = by_step ? compare_ordinary_steps(steps) : std::nullopt;
    if (mean_a.parts && mean_b.parts) {
        for (auto const& [name, part] : named_parts) {
            result.parts.push_back(compare_times(
                name, {*mean_a.parts.*part, *mean_b.parts.*part},
                uncertainty_of_change(series_of(a, part), series_of(b, part)), result.basis));
        }
    }
    if (before.parts && after.parts) {
        result.kernels = compare_work(before, after, &run_profile::kernels, result.basis);
        result.operators = compare_work(before, after, &run_profile::operators, result.basis);
    }
    if (!before.categories.empty() && !after.categories.empty()) {
        result.categories = compare_work(before, after, &run_profile::categories, result.basis);
    }
    result.phases = compare_phases(before, after);
}

} // namespace runlens::detail
