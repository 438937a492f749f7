#pragma once

#include <runlens/analysis/detail/busy_parts.hpp>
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

RUNLENS_INLINE chosen_steps steps_to_measure(job_graph const& job, std::vector<run_step> steps,
                                             bool were_chosen) {
    if (std::ranges::none_of(job.ranks(), &rank_graph::has_marked_steps)) {
        return {were_chosen ? step_numbers{} : step_numbers{0}};
    }
    if (!std::ranges::all_of(steps, &run_step::cut_short)) {
        std::erase_if(steps, [](run_step const& step) { return step.cut_short; });
    }
    bool const is_training =
        std::ranges::none_of(steps, [](auto const& step) { return step.phase.has_value(); });
    std::vector<double> times;
    for (auto const& step : steps) {
        times.push_back(static_cast<double>(step.time_ns));
    }
    auto const start_up = is_training && !were_chosen ? count_start_up_steps(times) : 0;
    chosen_steps chosen;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        (i < start_up ? chosen.start_up : chosen.measured).insert(steps[i].step);
    }
    return chosen;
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

/// A device's events, in any order.
using typed_spans = std::vector<std::pair<kernel_type, interval>>;

inline std::map<std::int64_t, typed_spans> work_by_device(schedule const& times,
                                                          std::uint32_t member) {
    auto const& graph = times.job().members[member];
    std::map<std::int64_t, typed_spans> devices;
    for (node_id node = 0; node < graph.nodes.size(); ++node) {
        auto const* const label = work_label_of(graph, node);
        if (label == nullptr || !label->is_on_device) {
            continue;
        }
        auto span = times.span_of({member, node});
        auto type = label->kind == path_kind::copy ? kernel_type::memory : kernel_type::computation;
        if (label->kind == path_kind::transfer) {
            span.start = std::min(span.start, times.span_of({member, node - 1}).start);
            type = kernel_type::communication;
        }
        devices[label->device].emplace_back(type, span);
    }
    return devices;
}

RUNLENS_INLINE std::optional<time_parts>
mean_step_parts(schedule const& times, std::vector<run_of_step> const& runs, nanoseconds step) {
    std::map<std::uint32_t, std::vector<interval>> steps_by_member;
    for (auto const& run : runs) {
        steps_by_member[run.member].push_back(run.span);
    }
    mean_parts mean;
    for (auto const& [member, steps] : steps_by_member) {
        for (auto const& device : work_by_device(times, member)) {
            auto const covers = covers_by_type([&](auto is_wanted) {
                std::vector<interval> spans;
                for (auto const& [type, span] : device.second) {
                    if (is_wanted(type)) {
                        spans.push_back(span);
                    }
                }
                return coverage_index{std::move(spans)};
            });
            for (auto const one : steps) {
                mean.add(parts_of(
                    {covers[0].covered(one), covers[1].covered(one), covers[2].covered(one)}));
            }
        }
    }
    return mean.within(step);
}

} // namespace runlens::detail
