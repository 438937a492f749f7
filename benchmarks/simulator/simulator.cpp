#include "simulator.hpp"

#include "rank_machine.hpp"
#include "step_program.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <string>

namespace simulator {
namespace {

template <class Visit>
void for_each_instruction(job_spec const& spec, Visit visit) {
    step_program const program{spec};
    for (int step = 1; step <= spec.steps; ++step) {
        instruction const marker{.what = action::enter,
                                 .name = "ProfilerStep#" + std::to_string(step),
                                 .category = "user_annotation"};
        visit(instruction{.what = action::begin_step});
        visit(marker);
        std::for_each(program.instructions().begin(), program.instructions().end(), visit);
        visit(instruction{.what = action::leave});
    }
}

} // namespace

job::job(job_spec const& spec) : spec_{spec} {
    if (spec.ranks < 1 || spec.steps < 1 || spec.layers < 1 || spec.noise < 0) {
        throw std::invalid_argument{
            "ranks, steps and layers must be at least 1, and noise at least 0"};
    }
    if (spec.tp < 1 || spec.ranks % spec.tp != 0) {
        throw std::invalid_argument{"tp must divide ranks"};
    }
    std::vector<rank_machine> machines;
    machines.reserve(static_cast<std::size_t>(spec.ranks));
    for (int rank = 0; rank < spec.ranks; ++rank) {
        machines.emplace_back(spec, rank, nullptr);
    }
    collective_ends_.resize(machines.size());

    for_each_instruction(spec, [&](instruction const& next) {
        for (auto& machine : machines) {
            machine.run(next);
        }
        if (next.what != action::collective) {
            return;
        }
        auto const group = [&](std::size_t rank) {
            return group_of(spec, next, static_cast<int>(rank));
        };
        std::map<int, std::int64_t> last_arrivals;
        for (std::size_t rank = 0; rank < machines.size(); ++rank) {
            last_arrivals[group(rank)] =
                std::max(last_arrivals[group(rank)], machines[rank].arrival());
        }
        for (std::size_t rank = 0; rank < machines.size(); ++rank) {
            collective_ends_[rank].push_back(last_arrivals[group(rank)] +
                                             machines[rank].paced(next.duration));
            machines[rank].end_collective(next, collective_ends_[rank].back());
        }
    });
}

rank_truth job::record(int rank, text_sink const& sink) const {
    auto end = collective_ends_.at(static_cast<std::size_t>(rank)).begin();
    rank_machine machine{spec_, rank, &sink};
    for_each_instruction(spec_, [&](instruction const& next) {
        machine.run(next);
        if (next.what == action::collective) {
            machine.end_collective(next, *end++);
        }
    });
    return machine.finish();
}

} // namespace simulator
