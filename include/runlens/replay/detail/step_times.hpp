#pragma once

// Which steps a replay measures, their mean time, and what the devices did in them.

#include <runlens/analysis/detail/mean_parts.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/job/run_step.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace runlens::detail {

using step_numbers = std::set<std::int64_t>;

inline bool is_in_measured_step(rank_graph const& graph, node_id node,
                                step_numbers const& measured) {
    auto const step = graph.nodes[node].step;
    return step != no_step && measured.contains(graph.steps[step].number);
}

struct chosen_steps {
    step_numbers measured{};
    step_numbers start_up{};
};

/// The whole ones of `steps`, or all if none is whole. Start-up steps are set apart, unless the
/// user chose the steps. A job with no steps in its graph has one that stands for the whole trace.
chosen_steps steps_to_measure(job_graph const& job, std::vector<run_step> steps, bool were_chosen);

/// One rank's run of one step.
struct run_of_step {
    std::uint32_t member = 0;
    graph_step const* step = nullptr;
    interval span{};
};

/// By member, and then by start.
std::vector<run_of_step> runs_of_steps(schedule const& times, step_numbers const& measured);

/// For each step, the run for which `time` is greatest.
template <class Time>
std::vector<run_of_step> longest_runs(std::vector<run_of_step> const& runs, Time time) {
    std::map<std::int64_t, run_of_step> by_number;
    for (auto const& run : runs) {
        auto& longest = by_number.try_emplace(run.step->number, run).first->second;
        longest = time(run) > time(longest) ? run : longest;
    }
    std::vector<run_of_step> longest;
    longest.reserve(by_number.size());
    for (auto const& entry : by_number) {
        longest.push_back(entry.second);
    }
    return longest;
}

template <class Time>
nanoseconds mean_step_time(std::vector<run_of_step> const& runs, Time time) {
    mean_time mean;
    for (auto const& run : longest_runs(runs, time)) {
        mean.add(time(run));
    }
    return mean.value();
}

nanoseconds recorded_time(run_of_step const& run);

nanoseconds replayed_time(run_of_step const& run);

/// Of the mean device in a mean step that takes `step`. Nothing for a job with no device events.
std::optional<time_parts> mean_step_parts(schedule const& times,
                                          std::vector<run_of_step> const& runs, nanoseconds step);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/detail/step_times.ipp>
#endif
