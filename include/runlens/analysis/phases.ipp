#pragma once

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/phases.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <map>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<phase_time> device_time_by_phase(trace_context const& context,
                                                            call_tree const& tree) {
    auto const& facts = context.interpreted();
    std::map<training_phase, phase_time> phases;
    for (auto const& work : facts.events) {
        auto const phase = facts.phase_in(tree.parent[work.row]).value_or(training_phase::unknown);
        auto& row = phases[phase];
        row = {phase, row.device_events + 1,
               detail::saturating_add(row.total_ns, facts.counted_time(work.row))};
    }
    return detail::ranked_values(std::move(phases), &phase_time::total_ns);
}

} // namespace runlens
