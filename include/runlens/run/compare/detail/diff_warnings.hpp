#pragma once

// Finds the reasons why two runs are not like for like.

#include <runlens/run/compare/detail/diff_memory.hpp>
#include <runlens/run/compare/detail/diff_metrics.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/compare/detail/diff_wording.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/kernel_category.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The share of a run's device time in operators that the other run never calls. Work with no
/// operator of its own, such as a graph's, could be any of them.
inline std::optional<double> share_of_own_operators(run_profile const& run,
                                                    run_profile const& other) {
    auto const is_no_operator = [](work_total const& row) {
        return row.name.starts_with('(') || is_composite_operator(row.name);
    };
    std::set<std::string_view> theirs;
    for (auto const& row : other.operators) {
        theirs.insert(row.name);
    }
    nanoseconds own = 0;
    nanoseconds all = 0;
    for (auto const& row : run.operators) {
        own = saturating_add(own,
                             theirs.contains(row.name) || is_no_operator(row) ? 0 : row.total_ns);
        all = saturating_add(all, row.total_ns);
    }
    bool const hides_operators = !other.operators.empty() && is_no_operator(other.operators[0]);
    return hides_operators ? std::nullopt : ratio(own, all);
}

inline void warn_of_steps(std::vector<std::string>& warnings, run_profile const& before,
                          run_profile const& after) {
    if (before.steps_are_host_ranges != after.steps_are_host_ranges) {
        warnings.emplace_back(diff_words::host_ranges);
    }
    if (phases_differ(before, after)) {
        warnings.emplace_back(diff_words::phases_differ);
    }
}

/// Without steps, nothing else shows that two recordings cover unequal stretches of the job.
inline void warn_of_unequal_windows(std::vector<std::string>& warnings, run_profile const& before,
                                    run_profile const& after) {
    constexpr double most_change = 0.05;
    auto const first = ratio(before.device_events, before.device_captures).value_or(0);
    auto const second = ratio(after.device_events, after.device_captures).value_or(0);
    if (first > 0 && second > 0 && std::abs(second / first - 1) > most_change) {
        warnings.push_back(diff_words::event_counts_differ(first, second));
    }
}

inline void warn_of_traces(std::vector<std::string>& warnings, run_profile const& before,
                           run_profile const& after) {
    constexpr double most_other_work = 0.25;
    if (config{before.reading} != config{after.reading}) {
        warnings.emplace_back(diff_words::read_differently);
    }
    if (!before.steps.empty() && !after.steps.empty()) {
        warn_of_steps(warnings, before, after);
    } else if (before.steps.empty() && after.steps.empty()) {
        warn_of_unequal_windows(warnings, before, after);
    }
    if (before.simulated != after.simulated) {
        warnings.emplace_back(diff_words::one_is_simulated);
    }
    if (!have_the_same_ranks(before, after)) {
        warnings.push_back(diff_words::ranks_differ(before, after));
    }
    if (before.steps.empty() != after.steps.empty()) {
        warnings.emplace_back(diff_words::one_has_steps);
    }
    auto const other_work =
        std::max(share_of_own_operators(before, after), share_of_own_operators(after, before));
    if (before.span_ns.has_value() != after.span_ns.has_value()) {
        warnings.emplace_back(diff_words::one_has_device_events);
    } else if (other_work > most_other_work) {
        warnings.push_back(diff_words::work_differs(other_work));
    }
}

inline std::vector<std::string> find_warnings(run_diff const& result, run_record const& before,
                                              run_record const& after) {
    std::vector<std::string> warnings;
    for (auto const& change : result.setup) {
        if (is_any_of(change.path, {"hardware", "world_size", "global_batch_size", "dataset"})) {
            warnings.push_back(diff_words::essential_differs(change));
        }
    }
    if (result.workload) {
        warnings.push_back(diff_words::workload_changed(*result.workload));
    }
    auto const only_one = [&](bool in_before, bool in_after, char const* part) {
        if (in_before != in_after) {
            warnings.push_back(diff_words::part_in_one_run(part, in_before));
        }
    };
    only_one(before.config.has_value(), after.config.has_value(), "a config");
    only_one(!before.metrics.empty(), !after.metrics.empty(), "metrics");
    only_one(before.profile.has_value(), after.profile.has_value(), "traces");
    only_one(before.memory.has_value(), after.memory.has_value(), "memory snapshots");
    for (auto const* const run : {&before, &after}) {
        if (run->hang && run->hang->verdict == hang_verdict::hung) {
            warnings.push_back(diff_words::hung(run == &before));
        }
        if (run->memory && has_run_out(*run->memory)) {
            warnings.push_back(diff_words::ran_out(run == &before));
        }
    }
    if (before.profile && after.profile) {
        warn_of_traces(warnings, *before.profile, *after.profile);
    }
    auto const before_end = last_logged_step(before);
    auto const after_end = last_logged_step(after);
    if (before_end && after_end && before_end != after_end) {
        warnings.push_back(diff_words::metrics_end_apart(*before_end, *after_end));
    }
    return warnings;
}

} // namespace runlens::detail
