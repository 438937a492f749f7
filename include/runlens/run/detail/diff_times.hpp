#pragma once

// Step time, and what its change is made of.

#include <runlens/run/detail/noise.hpp>
#include <runlens/run/run_profile.hpp>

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

/// A run's steps, or else its one span, as samples.
struct time_samples {
    std::vector<nanoseconds> wholes{};
    std::vector<time_parts> parts{};
    nanoseconds mean = 0;
    std::optional<time_parts> mean_of_parts{};

    [[nodiscard]] std::vector<nanoseconds> of(nanoseconds time_parts::*part) const {
        std::vector<nanoseconds> times;
        for (auto const& sample : parts) {
            times.push_back(sample.*part);
        }
        return times;
    }
};

inline time_samples samples_of(run_profile const& profile, time_basis basis) {
    std::vector const whole{
        run_step{.time_ns = profile.span_ns.value_or(0), .parts = profile.parts}};
    time_samples samples;
    mean_time mean;
    mean_parts parts;
    for (auto const& step : basis == time_basis::step ? profile.steps : whole) {
        samples.wholes.push_back(step.time_ns);
        mean.add(step.time_ns);
        if (step.parts) {
            samples.parts.push_back(*step.parts);
            parts.add(*step.parts);
        }
    }
    samples.mean = mean.value();
    samples.mean_of_parts = parts.within(samples.mean);
    return samples;
}

inline time_change compare_times(std::string name, std::pair<nanoseconds, nanoseconds> means,
                                 std::vector<nanoseconds> const& before,
                                 std::vector<nanoseconds> const& after, time_basis basis) {
    auto const change = means.second - means.first;
    auto const margin = margin_between(uncertainty_of_mean(before), uncertainty_of_mean(after));
    return {std::move(name),
            means.first,
            means.second,
            change,
            ratio(change, means.first),
            margin ? std::optional<nanoseconds>{std::llround(std::min(*margin, 0x1p62))}
                   : std::nullopt,
            basis == time_basis::step ? certainty_of(static_cast<double>(change), margin)
                                      : certainty::no_steps};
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

inline std::vector<work_change> compare_work(run_profile const& before, run_profile const& after,
                                             std::vector<work_total> run_profile::*table,
                                             time_basis basis) {
    bool const by_step = basis == time_basis::step;
    std::map<std::string_view, work_change> by_name;
    auto const add = [&](run_profile const& profile, nanoseconds work_change::*time,
                         double work_change::*calls) {
        auto const units =
            std::max<std::int64_t>(by_step ? profile.device_steps : profile.device_captures, 1);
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
        if (row.change_ns != 0 ||
            (row.before_calls != row.after_calls && row.kind < work_change_kind::slower)) {
            rows.push_back(std::move(row));
        }
    }
    std::stable_sort(rows.begin(), rows.end(), [](auto const& a, auto const& b) {
        return std::abs(a.change_ns) > std::abs(b.change_ns);
    });
    return rows;
}

inline void diff_times(run_diff& result, run_profile const& before, run_profile const& after) {
    bool const have_steps = !before.steps.empty() && !after.steps.empty();
    if (!have_steps && (!before.span_ns || !after.span_ns)) {
        return;
    }
    result.basis = have_steps ? time_basis::step : time_basis::capture;
    auto const a = samples_of(before, result.basis);
    auto const b = samples_of(after, result.basis);
    (have_steps ? result.step_time : result.span) = compare_times(
        have_steps ? "step_time" : "span", {a.mean, b.mean}, a.wholes, b.wholes, result.basis);
    if (!a.mean_of_parts || !b.mean_of_parts) {
        return;
    }
    for (auto const& [name, part] : named_parts) {
        result.parts.push_back(compare_times(name, {*a.mean_of_parts.*part, *b.mean_of_parts.*part},
                                             a.of(part), b.of(part), result.basis));
    }
    result.kernels = compare_work(before, after, &run_profile::kernels, result.basis);
    result.operators = compare_work(before, after, &run_profile::operators, result.basis);
}

} // namespace runlens::detail
