#pragma once

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/detail/start_up_steps.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/path_row.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A rank without steps has one that stands for its whole trace, which is no match for another's.
inline bool has_steps_that_count(job_graph const& job, rank_graph const& graph) {
    return graph.has_marked_steps ||
           std::ranges::none_of(job.ranks(), &rank_graph::has_marked_steps);
}

RUNLENS_INLINE step_numbers steps_to_measure(job_graph const& job, step_numbers const& wanted) {
    step_numbers all;
    step_numbers cut;
    for (auto const& graph : job.ranks()) {
        if (!has_steps_that_count(job, graph)) {
            continue;
        }
        for (auto const& step : graph.steps) {
            if (wanted.empty() || (graph.has_marked_steps && wanted.contains(step.number))) {
                all.insert(step.number);
                if (step.cut_short) {
                    cut.insert(step.number);
                }
            }
        }
    }
    if (cut.size() < all.size()) {
        std::erase_if(all, [&](std::int64_t number) { return cut.contains(number); });
    }
    return all;
}

RUNLENS_INLINE step_numbers take_start_up_steps(job_graph const& job, step_numbers& measured) {
    std::map<std::int64_t, nanoseconds> longest;
    bool is_training = false;
    for (auto const& graph : job.ranks()) {
        for (auto const& step : graph.steps) {
            if (graph.has_marked_steps && measured.contains(step.number)) {
                longest[step.number] = std::max(longest[step.number], step.recorded);
                is_training = is_training || step.follows_directly;
            }
        }
    }
    std::vector<double> times;
    for (auto const& [number, time] : longest) {
        times.push_back(static_cast<double>(time));
    }
    step_numbers taken;
    for (auto count = is_training ? count_start_up_steps(times) : 0; count > 0; --count) {
        taken.insert(measured.extract(measured.begin()));
    }
    return taken;
}

RUNLENS_INLINE std::vector<run_of_step> runs_of_steps(schedule const& times,
                                                      step_numbers const& measured) {
    std::vector<run_of_step> runs;
    for (std::uint32_t member = 0; member < times.job().ranks().size(); ++member) {
        if (!has_steps_that_count(times.job(), times.job().members[member])) {
            continue;
        }
        auto const& steps = times.job().members[member].steps;
        auto const spans = times.step_spans(member);
        for (std::size_t place = 0; place < steps.size(); ++place) {
            if (measured.contains(steps[place].number)) {
                runs.push_back({member, &steps[place], spans[place]});
            }
        }
    }
    return runs;
}

RUNLENS_INLINE nanoseconds recorded_time(run_of_step const& run) {
    return run.step->recorded;
}

RUNLENS_INLINE nanoseconds replayed_time(run_of_step const& run) {
    return length(run.span);
}

/// When a device computes, when it computes or communicates, and when it does anything.
struct device_activity {
    std::vector<interval> computing{};
    std::vector<interval> not_copying{};
    std::vector<interval> busy{};
};

inline std::map<std::int64_t, device_activity> activity_by_device(schedule const& times,
                                                                  std::uint32_t member) {
    auto const& graph = times.job().members[member];
    std::map<std::int64_t, device_activity> devices;
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        auto const* const label = work_label_of(graph, node);
        if (label == nullptr || !label->is_on_device) {
            continue;
        }
        auto span = times.span_of({member, node});
        if (label->kind == path_kind::transfer) {
            span.start = std::min(span.start, times.span_of({member, node - 1}).start);
        }
        auto& device = devices[label->device];
        device.busy.push_back(span);
        if (label->kind != path_kind::copy) {
            device.not_copying.push_back(span);
        }
        if (label->kind == path_kind::kernel) {
            device.computing.push_back(span);
        }
    }
    return devices;
}

RUNLENS_INLINE std::optional<time_parts> mean_step_parts(schedule const& times,
                                                         std::vector<run_of_step> const& runs) {
    std::map<std::uint32_t, std::vector<interval>> steps_by_member;
    for (auto const& run : longest_runs(runs, replayed_time)) {
        steps_by_member[run.member].push_back(run.span);
    }
    mean_parts mean;
    for (auto const& [member, steps] : steps_by_member) {
        for (auto& [id, device] : activity_by_device(times, member)) {
            coverage_index const computing{std::move(device.computing)};
            coverage_index const not_copying{std::move(device.not_copying)};
            coverage_index const busy{std::move(device.busy)};
            for (auto const step : steps) {
                mean.add({computing.covered(step),
                          not_copying.covered(step) - computing.covered(step),
                          busy.covered(step) - not_copying.covered(step)});
            }
        }
    }
    return mean.within(mean_step_time(runs, replayed_time));
}

} // namespace runlens::detail
