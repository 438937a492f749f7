#pragma once

// Weighs the rules' suggestions by replaying them, and puts those that are worth it in order.

#include <runlens/analysis/detail/coefficients.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/units.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/replay/advice/advice_rule.hpp>
#include <runlens/replay/advice/detail/step_split.hpp>
#include <runlens/replay/detail/apply_changes.hpp>
#include <runlens/replay/detail/step_predictor.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// What changes gain in a step with no profiler.
class gain_meter {
public:
    /// `replay` must outlive it.
    explicit gain_meter(job_replay const& replay)
        : job_{&replay.job}, predictor_{replay}, step_{step_with({})} {}

    [[nodiscard]] nanoseconds step() const { return step_; }

    [[nodiscard]] nanoseconds gain_of(std::vector<job_change> const& changes) const {
        return changes.empty() ? 0 : step_ - step_with(changes);
    }

private:
    [[nodiscard]] nanoseconds step_with(std::vector<job_change> const& changes) const {
        return predictor_.unprofiled_step_time(apply_changes(*job_, changes));
    }

    job_graph const* job_;
    step_predictor predictor_;
    nanoseconds step_;
};

struct candidate {
    std::size_t check = 0; ///< The place of its rule.
    suggestion found{};
    nanoseconds gain = 0;
    nanoseconds further_gain = 0;
};

inline std::vector<job_change> joined_changes(std::vector<job_change> changes,
                                              std::vector<job_change> const& more) {
    changes.insert(changes.end(), more.begin(), more.end());
    return changes;
}

/// A slow rank and the chore or the loader that makes it slow are one cause: once the rank is
/// mended, little of the other's gain is left. The fault takes over its evidence and remedy.
inline void merge_same_causes(std::vector<candidate>& candidates, gain_meter const& meter) {
    constexpr double little = 0.2;
    for (auto& fault : candidates) {
        for (auto& other : candidates) {
            if (!fault.found.is_a_fault || other.found.is_a_fault || other.gain <= 0 ||
                other.found.changes.front().kind != job_change_kind::host) {
                continue;
            }
            auto const both =
                meter.gain_of(joined_changes(fault.found.changes, other.found.changes));
            if (static_cast<double>(both - fault.gain) < little * static_cast<double>(other.gain)) {
                fault.found.text += ' ' + other.found.text;
                fault.found.remedy += '\n' + other.found.remedy;
                other = {other.check};
            }
        }
    }
}

/// A piece is kept if it gains enough by itself, or once those before it have been followed.
inline std::vector<candidate> make_plan(std::vector<candidate> candidates, gain_meter const& meter,
                                        double least_gain) {
    merge_same_causes(candidates, meter);
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](auto const& a, auto const& b) { return a.gain > b.gain; });
    std::vector<candidate> plan;
    std::vector<job_change> followed;
    nanoseconds gained = 0;
    nanoseconds least_step = 0;
    for (auto& one : candidates) {
        auto with_it = joined_changes(followed, one.found.changes);
        auto const together =
            std::min(followed.empty() ? one.gain : meter.gain_of(with_it),
                     meter.step() - std::max(least_step, one.found.least_step_ns));
        one.further_gain = together - gained;
        auto const best = std::max(one.gain, one.further_gain);
        if (one.found.is_a_fault || (best > 0 && static_cast<double>(best) >= least_gain)) {
            if (one.further_gain > 0) {
                followed = std::move(with_it);
                gained = together;
                least_step = std::max(least_step, one.found.least_step_ns);
            }
            plan.push_back(std::move(one));
        }
    }
    return plan;
}

/// What some changes take from each label's own time in the measured steps.
struct label_savings {
    label_weights time{};
    label_weights share{};
};

/// A wait that the changes skip counts as the time of its call.
inline label_savings savings_of(job_replay const& replay, std::vector<job_change> const& changes) {
    auto const scaling = apply_changes(replay.job, changes);
    label_savings savings;
    for (std::uint32_t member = 0; member < replay.job.ranks().size(); ++member) {
        auto const& graph = replay.job.members[member];
        std::vector<double> before(graph.labels.size());
        std::vector<double> after(graph.labels.size());
        for (node_id node = 0; node < graph.nodes.size(); ++node) {
            if (graph.nodes[node].step != no_step &&
                !is_in_measured_step(graph, node, replay.measured)) {
                continue;
            }
            for (auto [part, last] = parts_of(graph, node); part < last; ++part) {
                auto const label = graph.part_labels[part];
                before[label] += static_cast<double>(graph.part_times[part]);
                after[label] +=
                    static_cast<double>(scaling[member].skips_wait[label]
                                            ? 0
                                            : time_of_part(graph, scaling[member], node, part));
            }
        }
        for (label_id label = 0; label < before.size(); ++label) {
            if (after[label] < before[label]) {
                savings.time[{member, label}] = before[label] - after[label];
                savings.share[{member, label}] = 1 - after[label] / before[label];
            }
        }
    }
    return savings;
}

inline bool shortens(label_savings const& savings, path_part const& part) {
    constexpr double least_share = 0.05;
    double saved = 0;
    double all = 0;
    for (auto const& [at, time] : part.labels) {
        auto const found = savings.share.find(at);
        saved += found == savings.share.end() ? 0 : found->second * time;
        all += time;
    }
    return saved > least_share * all;
}

inline piece_of_advice piece_for(candidate const& one, std::string kind, code_location where,
                                 nanoseconds step) {
    auto const gain = std::max<nanoseconds>(one.gain, 0);
    auto const warning =
        one.gain < -step / 100
            ? fmt::format(" By itself, this would add {} to the step.", format_duration(-one.gain))
            : "";
    auto const left = 1 - ratio(gain, step).value_or(0);
    auto const times = [&](double power) -> nanoseconds {
        return std::llround(static_cast<double>(step) * (1 - std::pow(left, power)));
    };
    return {.kind = std::move(kind),
            .text = one.found.text + warning,
            .remedy = one.found.remedy,
            .where = std::move(where),
            .gain_ns = gain,
            .least_gain_ns = std::min(gain, times(coefficients::least_power)),
            .most_gain_ns = std::max(gain, times(coefficients::most_power)),
            .further_gain_ns = std::max<nanoseconds>(one.further_gain, 0),
            .assumption = one.found.assumption,
            .change = to_string(one.found.changes)};
}

} // namespace runlens::detail
