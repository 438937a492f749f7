#pragma once

// What a run record takes from each trace.

#include <runlens/analysis/attribution.hpp>
#include <runlens/analysis/categories.hpp>
#include <runlens/analysis/copies.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/host_time.hpp>
#include <runlens/analysis/idle_ledger.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/analysis/timeline.hpp>
#include <runlens/run/record/detail/step_parts.hpp>
#include <runlens/run/record/detail/work_by_step.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace runlens::detail {

/// What a profile needs of a file, besides its `rank_digest`.
struct file_profile {
    std::map<std::int64_t, time_parts> step_parts{};
    std::vector<idle_entry> idle{};
    std::vector<code_time> operators{};
    std::vector<kernel_statistics> kernels_in_steps{}; ///< All less the steps that were cut short.
    std::vector<code_time> operators_in_steps{};
    std::vector<category_time> categories_in_steps{};
    work_by_step kernel_times{};
    work_by_step operator_times{};
    std::vector<memory_peak> memory{};
    timeline_sketch timeline{};
    std::vector<host_range_time> host_ranges_in_steps{}; ///< Both only without device events.
    std::vector<host_phase_time> host_phases_in_steps{};
    std::int64_t lost_launches_in_steps = 0;
};

inline bool is_whole_and_chosen(shared_indices const& shared, step_range const& step) {
    auto const& chosen = shared.options.scope.steps;
    return !shared.timed_steps()[shared.steps.place_of(step)].cut_short &&
           (chosen.empty() || chosen.contains(step.number));
}

inline std::int64_t count_lost_launches_in_whole_steps(shared_indices const& shared) {
    return std::ranges::count_if(shared.lost_launches(), [&](event_row launch) {
        auto const* const step = shared.steps.step_at(shared.source.events.start[launch]);
        return step != nullptr && is_whole_and_chosen(shared, *step);
    });
}

inline file_profile profile_file(trace_context const& context) {
    auto const& shared = context.indices();
    auto const tree = build_call_tree(context);
    file_profile profile{.step_parts = parts_of_steps(shared),
                         .idle = idle_ledger(context),
                         .operators = device_time_by(code_grouping::by_operator, context, tree),
                         .memory = peak_memory(context),
                         .timeline = sketch_timeline(context)};
    if (shared.steps.ranges().empty()) {
        return profile;
    }
    profile.lost_launches_in_steps = count_lost_launches_in_whole_steps(shared);
    // With no launch records at all, no event has a step, and all of them are taken.
    auto options = shared.options;
    bool const is_host_only = shared.source.device_events.empty();
    if (is_host_only ||
        count_without_launch(shared.source) < std::ssize(shared.source.device_events)) {
        std::set<std::int64_t> whole;
        for (auto const& step : shared.steps.ranges()) {
            if (is_whole_and_chosen(shared, step)) {
                whole.insert(step.number);
            }
        }
        options.scope.steps = whole.empty() ? options.scope.steps : whole;
        profile.kernel_times = kernels_by_step(shared);
        profile.operator_times = operators_by_step(shared, tree);
    }
    trace_context const in_steps{shared.source, options};
    profile.kernels_in_steps = kernel_table(in_steps);
    profile.categories_in_steps = device_time_by_category(in_steps);
    profile.operators_in_steps = device_time_by(code_grouping::by_operator, in_steps, tree);
    if (is_host_only) {
        profile.host_ranges_in_steps = host_time_by_range(in_steps);
        profile.host_phases_in_steps = host_time_by_phase(in_steps);
    }
    return profile;
}

} // namespace runlens::detail
