#pragma once

// The stages of a pipeline wait for each other by design, so their arrivals say nothing. A stage's
// lateness is instead its work beyond the mean stage's, and meets the same tests.

#include <runlens/core/detail/statistics.hpp>
#include <runlens/job/stragglers/detail/late_members.hpp>
#include <runlens/job/stragglers/detail/stage_work.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace runlens::detail {

/// The steps that most of the stages recorded.
struct stage_rounds {
    std::vector<wait_round> rounds{};
    /// Of all stages. The bubble grows with the work, so a share of this is that share of the time.
    double work = 0;
};

inline stage_rounds rounds_of_stages(capture_logs const& capture,
                                     std::set<std::size_t> const& stages) {
    std::map<std::int64_t, std::map<std::size_t, stage_work>> steps;
    for (auto const member : stages) {
        for (auto const& [number, step] : work_by_step(*capture.logs[member])) {
            steps[number][member] = step;
        }
    }
    stage_rounds result;
    for (auto& [number, by_member] : steps) {
        if (2 * by_member.size() <= stages.size()) {
            continue;
        }
        discount_hidden_work(by_member);
        double work = 0;
        for (auto const& [member, step] : by_member) {
            work += step.work;
        }
        auto const count = static_cast<double>(by_member.size());
        auto& round = result.rounds.emplace_back(wait_round{.step = number});
        for (auto const& [member, step] : by_member) {
            round.lateness[member] = step.work - work / count;
            round.charge = std::max(round.charge, step.work * count - work);
        }
        result.work += work;
    }
    return result;
}

struct stage_comparison {
    std::vector<late_member> slow{};
    /// A stage that usually has less work than the mean one, by a share that matters. If all the
    /// rest are slow, they hardly rise above their own mean, and this is the only sign.
    std::optional<std::size_t> light{};
};

inline stage_comparison compare_stages(capture_logs const& capture,
                                       std::set<std::size_t> const& stages,
                                       straggler_standard standard) {
    auto const [rounds, work] = rounds_of_stages(capture, stages);
    if (rounds.empty()) {
        return {};
    }
    auto const count = static_cast<double>(stages.size());
    stage_comparison result{late_in(rounds, true, stages, work, standard)};
    for (auto& stage : result.slow) {
        stage.is_slow_stage = true;
        // Stages that are slow together cause the same wait.
        stage.cost =
            std::max(stage.lateness, 0.0) * count / static_cast<double>(result.slow.size());
    }
    double lightest = -standard.least_share * work / count / static_cast<double>(rounds.size());
    for (auto const& [member, history] : histories_in(rounds, 0)) {
        if (double const usual = median(history.lateness); usual < lightest) {
            lightest = usual;
            result.light = member;
        }
    }
    return result;
}

} // namespace runlens::detail
