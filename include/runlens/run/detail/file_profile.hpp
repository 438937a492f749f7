#pragma once

// What a run record takes from each trace.

#include <runlens/analysis/attribution.hpp>
#include <runlens/analysis/detail/step_windows.hpp>
#include <runlens/analysis/idle_ledger.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/analysis/timeline.hpp>
#include <runlens/job/detail/collective_matching.hpp>

#include <algorithm>
#include <vector>

namespace runlens::detail {

/// What a profile needs of a file, besides its `rank_digest`.
struct file_profile {
    std::vector<step_window> windows{};
    std::vector<idle_entry> idle{};
    std::vector<code_time> operators{};
    std::vector<kernel_statistics> kernels_in_steps{};
    std::vector<code_time> operators_in_steps{};
    timeline_sketch timeline{};
};

inline file_profile profile_file(trace_context const& context) {
    auto const& shared = context.indices();
    auto const tree = build_call_tree(context);
    file_profile profile{.windows = step_windows(shared),
                         .idle = idle_ledger(context),
                         .operators = device_time_by(code_grouping::by_operator, context, tree),
                         .timeline = sketch_timeline(context)};
    if (!profile.windows.empty()) {
        // With no launch records at all, no event has a step, and all of them are taken.
        bool const has_launches =
            std::any_of(shared.events.begin(), shared.events.end(),
                        [](auto const& work) { return work.launch != no_event; });
        auto options = shared.options;
        for (std::size_t i = 0; has_launches && i < profile.windows.size(); ++i) {
            options.scope.steps.insert(profile.windows[i].step);
        }
        trace_context const in_steps{shared.source, options};
        profile.kernels_in_steps = kernel_table(in_steps);
        profile.operators_in_steps = device_time_by(code_grouping::by_operator, in_steps, tree);
    }
    return profile;
}

/// Charges each collective wait to the step in whose host range the call starts.
inline void add_step_waits(std::vector<collective_log const*> const& logs,
                           std::vector<file_profile*> const& files) {
    for_each_collective(logs, [&](participants const& members) {
        auto const shortest = last_arrival(members).call->duration;
        for (std::size_t i = 0; members.size() > 1 && i < members.size(); ++i) {
            auto const& call = *members[i].call;
            auto& windows = files[members[i].rank]->windows;
            auto const after =
                std::partition_point(windows.begin(), windows.end(), [&](auto const& step) {
                    return step.span.start <= call.start;
                });
            if (after != windows.begin() && call.start < std::prev(after)->span.end) {
                auto& wait = std::prev(after)->collective_wait;
                wait = saturating_add(wait.value_or(0), call.duration - shortest);
            }
        }
    });
}

} // namespace runlens::detail
