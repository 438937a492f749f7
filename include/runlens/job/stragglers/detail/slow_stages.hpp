#pragma once

// The stages of a pipeline wait for each other by design, so their arrivals say nothing. They are
// compared by how much work of their own each has in a step.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/job/stragglers/detail/late_members.hpp>
#include <runlens/job/stragglers/detail/pipeline_bubble.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <set>
#include <vector>

namespace runlens::detail {

/// For each member, how far its work lies above the mean's and above the median's, in each step
/// that most of them recorded.
struct stage_excess {
    std::vector<double> over_mean{};
    double over_median = 0;
};

struct stage_step {
    double work = 0;
    step_opening opening{};
};

/// What every stage does between its batches, such as the optimizer, stays in all. What one does
/// beyond that while it would be waiting anyway is taken out.
inline void discount_hidden_work(std::map<std::size_t, stage_step>& by_member) {
    double common = std::numeric_limits<double>::infinity();
    for (auto const& [member, step] : by_member) {
        common = std::min(common, time_outside_batches(step.opening, step.work));
    }
    for (auto& [member, step] : by_member) {
        step.work -=
            step.opening.then_waits ? std::min(step.opening.lead_time - common, step.work) : 0;
    }
}

inline std::map<std::size_t, stage_excess> compare_stages(capture_logs const& capture,
                                                          std::set<std::size_t> const& stages) {
    std::map<std::int64_t, std::map<std::size_t, stage_step>> work_by_step;
    for (auto const member : stages) {
        auto openings = step_openings(*capture.logs[member]);
        for (auto const& step : capture.logs[member]->steps) {
            work_by_step[step.number][member] = {static_cast<double>(step.work),
                                                 openings[step.number]};
        }
    }
    std::map<std::size_t, stage_excess> excess;
    for (auto& [number, by_member] : work_by_step) {
        if (2 * by_member.size() <= stages.size()) {
            continue;
        }
        discount_hidden_work(by_member);
        std::vector<double> works;
        for (auto const& [member, step] : by_member) {
            works.push_back(step.work);
        }
        std::sort(works.begin(), works.end());
        double const mean = mean_of(works);
        double const lower_median = works[(works.size() - 1) / 2];
        for (auto const& [member, step] : by_member) {
            excess[member].over_mean.push_back(step.work - mean);
            excess[member].over_median += step.work - lower_median;
        }
    }
    return excess;
}

/// One light stage does not make all the others slow, so a slow one must be above the median too.
inline std::vector<late_member>
slow_stages(capture_logs const& capture, std::set<std::size_t> const& stages, double least_share) {
    auto const count = static_cast<double>(stages.size());
    double const least_excess = least_share * time_of(capture, stages) / count;
    std::vector<late_member> found;
    for (auto const& [member, excess] : compare_stages(capture, stages)) {
        auto const& by_step = excess.over_mean;
        double const total = std::accumulate(by_step.begin(), by_step.end(), 0.0);
        auto const late_steps = std::ranges::count_if(by_step, [](double by) { return by > 0; });
        if (std::min(total, excess.over_median) <= least_excess ||
            2 * late_steps <= std::ssize(by_step)) {
            continue;
        }
        bool const recurs =
            chance_of_steady_lateness(by_step) * count <= tolerated_false_accusations;
        found.push_back({.member = member,
                         .kind = recurs ? lateness_kind::own : lateness_kind::unproven,
                         .cost = total * count,
                         .lateness = total,
                         .late_steps = late_steps,
                         .steps = std::ssize(by_step),
                         .is_slow_stage = true,
                         .peers = &stages});
    }
    for (auto& stage : found) { // Stages that are slow together cause the same wait.
        stage.cost /= static_cast<double>(found.size());
    }
    return found;
}

} // namespace runlens::detail
