#pragma once

// The mean step of a changed job, such that quicker work never makes it longer.
//
// A node never ends later for quicker work, but a step can: its start moves too. So each stretch of
// steps that follow one another is replayed from where it really started, and only its end moves.

#include <runlens/replay/detail/replayed_job.hpp>
#include <runlens/replay/detail/schedule.hpp>
#include <runlens/replay/detail/step_times.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace runlens::detail {

class step_predictor {
public:
    /// `replay` must outlive it.
    explicit step_predictor(job_replay const& replay)
        : replay_{&replay}, unchanged_{replay.job, unchanged(replay.job)} {
        number_stretches();
        find_ends();
        divide_nodes();
        total_before_ = total_time(unchanged_);
        host_before_ = host_time(unchanged_);
    }

    step_predictor(step_predictor const&) = delete;
    step_predictor& operator=(step_predictor const&) = delete;

    /// A host that was ahead as a stretch began cannot stay ahead for ever, so a step takes at
    /// least as long as the host works in it.
    [[nodiscard]] nanoseconds step_time(job_scaling scaling) const {
        schedule const times{replay_->job, std::move(scaling), &stretches_};
        auto const steps = static_cast<double>(replay_->measured.size());
        auto const before = static_cast<double>(replay_->unchanged.time);
        auto const by_ends = before + (total_time(times) - total_before_) / steps;
        auto const by_host =
            host_time(times) / std::max(steps, host_before_ / std::max(before, 1.0));
        return std::llround(
            std::clamp(std::max(by_ends, by_host), 0.0, static_cast<double>(greatest_time)));
    }

    [[nodiscard]] nanoseconds unprofiled_step_time(job_scaling scaling) const {
        return step_time(without_profiler(replay_->job, std::move(scaling)));
    }

private:
    /// One rank's part in a stretch, as it was.
    struct stretch_run {
        nanoseconds host_start = 0; ///< A host that is ahead starts before the devices.
        nanoseconds start = 0;
        graph_step const* last = nullptr;
    };

    void number_stretches() {
        auto const& measured = replay_->measured;
        std::set<std::int64_t> followers;
        for (auto const& graph : replay_->job.ranks()) {
            for (std::size_t i = 1; i < graph.steps.size(); ++i) {
                if (graph.steps[i].follows_directly &&
                    measured.contains(graph.steps[i - 1].number)) {
                    followers.insert(graph.steps[i].number);
                }
            }
        }
        for (auto const number : measured) {
            if (!followers.contains(number)) {
                stretch_from_step_.emplace(number, stretch_from_step_.size() + 1);
            }
        }
    }

    [[nodiscard]] std::uint32_t stretch_of_step(std::int64_t number) const {
        auto const next = stretch_from_step_.upper_bound(number);
        return next == stretch_from_step_.begin() ? 0 : std::prev(next)->second;
    }

    void find_ends() {
        runs_.resize(replay_->job.members.size());
        for (auto const& run : runs_of_steps(unchanged_, replay_->measured)) {
            auto const opened = unchanged_.span_of({run.member, run.step->opened}).end;
            stretch_run const first{std::min(opened, run.span.start), run.span.start};
            runs_[run.member]
                .try_emplace(stretch_of_step(run.step->number), first)
                .first->second.last = run.step;
        }
    }

    /// Device work goes by its step, the host's by its time, and the rest with what it waits for.
    void divide_nodes() {
        auto const& job = replay_->job;
        std::vector<std::map<nanoseconds, std::uint32_t>> by_host_start(job.members.size());
        for (std::size_t member = 0; member < job.members.size(); ++member) {
            stretches_.of_node.emplace_back(job.members[member].nodes.size());
            for (auto const& [stretch, run] : runs_[member]) {
                by_host_start[member].emplace(run.host_start, stretch);
            }
        }
        for (auto const at : job.order) {
            auto const& graph = job.members[at.member];
            auto const& starts = by_host_start[at.member];
            auto const step = graph.nodes[at.node].step;
            auto const [first, last] = parts_of(graph, at.node);
            bool const is_work = work_label_of(graph, at.node) != nullptr;
            auto& stretch = stretches_.of_node[at.member][at.node];
            if (is_work && step != no_step && !starts.empty()) {
                stretch = stretch_of_step(graph.steps[step].number);
            } else if (!is_work && first < last && !starts.empty()) {
                auto const next = starts.lower_bound(unchanged_.span_of(at).end);
                stretch = next == starts.begin() ? 0 : std::prev(next)->second;
            } else {
                for (auto const& into : edges_of(graph, at.node)) {
                    stretch =
                        std::max(stretch, stretches_.of_node[into.from.member][into.from.node]);
                }
            }
        }
    }

    /// Each stretch counts as on the rank where it is longest.
    [[nodiscard]] double total_time(schedule const& times) const {
        std::vector<nanoseconds> longest(stretch_from_step_.size() + 1);
        for (std::uint32_t member = 0; member < runs_.size(); ++member) {
            for (auto const& [stretch, run] : runs_[member]) {
                auto const end = times.span_of({member, run.last->ended}).end;
                longest[stretch] = std::max(longest[stretch], later_by(end, -run.start));
            }
        }
        double total = 0;
        for (auto const time : longest) {
            total += static_cast<double>(time);
        }
        return total;
    }

    /// Whether a host's node lies in a measured step, or between two that follow one another.
    [[nodiscard]] bool is_measured(job_node at) const {
        auto const& graph = replay_->job.members[at.member];
        if (graph.nodes[at.node].step != no_step) {
            return is_in_measured_step(graph, at.node, replay_->measured);
        }
        auto const run = runs_[at.member].find(stretches_.of_node[at.member][at.node]);
        return run != runs_[at.member].end() &&
               unchanged_.span_of(at).end <=
                   unchanged_.span_of({at.member, run->second.last->opened}).end;
    }

    /// Of the busiest host. A trace without steps shows nothing that repeats, and has none.
    [[nodiscard]] double host_time(schedule const& times) const {
        double most = 0;
        for (std::uint32_t member = 0; member < replay_->job.ranks().size(); ++member) {
            auto const& graph = replay_->job.members[member];
            double time = 0;
            for (auto const node : graph.pacing_nodes) {
                if (graph.has_marked_steps && is_measured({member, node})) {
                    time += static_cast<double>(length(times.span_of({member, node})));
                }
            }
            most = std::max(most, time);
        }
        return most;
    }

    job_replay const* replay_;
    schedule unchanged_;
    job_stretches stretches_{&unchanged_};
    std::map<std::int64_t, std::uint32_t> stretch_from_step_; // By its first step's number.
    std::vector<std::map<std::uint32_t, stretch_run>> runs_;  // By member and stretch.
    double total_before_ = 0;
    double host_before_ = 0;
};

} // namespace runlens::detail
