#pragma once

#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/phases.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/trace.hpp>

#include <map>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

class phase_finder {
public:
    phase_finder(shared_indices const& shared, call_tree const& tree)
        : shared_{&shared}, tree_{&tree} {
        auto const& source = shared.source;
        operators_ = enclosing(tree, nesting::innermost, [&](event_row row) {
            return source.events.kind[row] == event_kind::host_operator &&
                   !shared.steps.is_step(row);
        });
        bool marks_backward = false;
        bool trains = false;
        for (auto const& work : source.device_events) {
            marks_backward = marks_backward || told_phase(work) == host_phase::backward;
            trains = trains || told_phase(work) == host_phase::optimizer ||
                     has_role(source, work.row, event_role::named_backward);
        }
        hides_backward_ = trains && !marks_backward;
    }

    /// Where no range tells, work is forward only if an operator launched it, in a trace that would
    /// have marked it had it been backward. A graph may hold a whole step.
    [[nodiscard]] training_phase phase_of(device_event const& work) const {
        switch (told_phase(work)) {
        case host_phase::forward:
            return training_phase::forward;
        case host_phase::backward:
            return training_phase::backward;
        case host_phase::optimizer:
            return training_phase::optimizer;
        default:
            break;
        }
        bool const is_in_graph = has_role(shared_->source, work.launch, event_role::graph_launch);
        return operators_[work.row] == no_event || is_in_graph || hides_backward_
                   ? training_phase::unknown
                   : training_phase::forward;
    }

private:
    [[nodiscard]] host_phase told_phase(device_event const& work) const {
        return shared_->host().roles(tree_->parent[work.row]).phase;
    }

    shared_indices const* shared_;
    call_tree const* tree_;
    std::vector<event_row> operators_; // The innermost around each row.
    bool hides_backward_ = false;
};

} // namespace detail

RUNLENS_INLINE std::vector<phase_time> device_time_by_phase(trace_context const& context,
                                                            call_tree const& tree) {
    auto const& shared = context.indices();
    detail::phase_finder const finder{shared, tree};
    std::map<training_phase, phase_time> phases;
    for (auto const& work : shared.events) {
        auto const phase = finder.phase_of(work);
        auto& row = phases[phase];
        row = {phase, row.device_events + 1,
               detail::saturating_add(row.total_ns, shared.counted_time(work.row))};
    }
    return detail::ranked_values(std::move(phases), &phase_time::total_ns);
}

} // namespace runlens
