#include "simulator.hpp"

#include "process_groups.hpp"
#include "rank_machine.hpp"
#include "step_program.hpp"

#include <algorithm>
#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace simulator {
namespace {

/// Feeds one rank its steps, and stops at each collective until its end is known.
class rank_runner {
public:
    /// `program` must outlive it.
    rank_runner(job_spec const& spec, int rank, step_program const& program, int steps,
                text_sink const* sink)
        : machine{spec, rank, sink}, program_{&program.instructions()}, steps_{steps} {}

    /// The collective that the rank has just launched; null once all its steps are done.
    instruction const* run_to_collective() {
        for (; step_ <= steps_; ++step_, next_ = 0) {
            if (next_ == 0) {
                open_step();
            }
            while (next_ < program_->size()) {
                auto const& current = (*program_)[next_++];
                machine.run(current);
                if (current.what == action::collective) {
                    return &current;
                }
            }
            machine.run({.what = action::leave});
        }
        return nullptr;
    }

    /// What a profiler leaves when it stops at once after a step.
    void add_stub_step() {
        open_step();
        machine.run({.what = action::host_work, .duration = 100 * us});
        machine.run({.what = action::leave});
    }

    rank_machine machine;

private:
    void open_step() {
        marker_.name = "ProfilerStep#" + std::to_string(step_);
        machine.run({.what = action::begin_step});
        machine.run(marker_);
    }

    std::vector<instruction> const* program_;
    instruction marker_{.what = action::enter, .duration = 1 * us, .category = "user_annotation"};
    int steps_;
    int step_ = 1;
    std::size_t next_ = 0;
};

void require_sound(job_spec const& spec) {
    if (std::min({spec.ranks, spec.steps, spec.layers, spec.micro_batches}) < 1 || spec.noise < 0) {
        throw std::invalid_argument{
            "ranks, steps, layers and micro_batches must be at least 1, and noise at least 0"};
    }
    if (spec.tp < 1 || spec.pp < 1 || spec.ranks % spec.tp != 0 ||
        spec.ranks / spec.tp % spec.pp != 0) {
        throw std::invalid_argument{"tp times pp must divide ranks"};
    }
}

/// Where ranks meet: a group and -1, or a group and the lower rank of a send and its receive.
using meeting_place = std::pair<int, int>;

} // namespace

job::job(job_spec const& spec) : spec_{spec} {
    require_sound(spec);
    auto const ranks = static_cast<std::size_t>(spec.ranks);
    std::vector<step_program> programs;
    programs.reserve(static_cast<std::size_t>(spec.pp));
    for (int stage = 0; stage < spec.pp; ++stage) {
        programs.emplace_back(spec, stage);
    }
    std::vector<rank_runner> runners;
    runners.reserve(ranks);
    std::vector<std::size_t> ready;
    for (int rank = 0; rank < spec.ranks; ++rank) {
        ready.push_back(runners.size());
        runners.emplace_back(spec, rank, programs[static_cast<std::size_t>(stage_of(spec, rank))],
                             spec.steps, nullptr);
    }
    collective_ends_.resize(ranks);

    std::map<meeting_place, std::vector<std::size_t>> arrived;
    while (!ready.empty()) {
        auto const index = ready.back();
        ready.pop_back();
        auto const* const call = runners[index].run_to_collective();
        if (call == nullptr) {
            continue;
        }
        auto const& machine = runners[index].machine;
        auto const rank = static_cast<int>(index);
        auto const group = group_of(spec, call->group, rank);
        bool const is_transfer = call->peer_stage != 0;
        auto& members =
            arrived[{group.name, is_transfer ? std::min(rank, machine.peer_of(*call)) : -1}];
        members.push_back(index);
        if (std::ssize(members) < (is_transfer ? 2 : group.size)) {
            continue;
        }
        std::int64_t last_arrival = 0;
        for (auto const member : members) {
            last_arrival = std::max(last_arrival, runners[member].machine.arrival());
        }
        for (auto const member : std::exchange(members, {})) {
            collective_ends_[member].push_back(last_arrival + machine.transfer_time(*call));
            runners[member].machine.end_collective(*call, collective_ends_[member].back());
            ready.push_back(member);
        }
    }
}

rank_truth job::record(int rank, text_sink const& sink) const {
    auto end = collective_ends_.at(static_cast<std::size_t>(rank)).begin();
    step_program const program{spec_, stage_of(spec_, rank)};
    int const steps = spec_.steps - (rank == spec_.straggler ? spec_.lost_steps : 0);
    rank_runner runner{spec_, rank, program, steps, &sink};
    while (auto const* const call = runner.run_to_collective()) {
        runner.machine.end_collective(*call, *end++);
    }
    if (spec_.cut_last_step) {
        runner.add_stub_step();
    }
    return runner.machine.finish();
}

} // namespace simulator
