#pragma once

// What a profile keeps of the traces that have no device events.

#include <runlens/analysis/detail/with_shares.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/run/record/detail/work_tables.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `files` follow `summary.ranks`.
inline void add_host_tables(run_profile& profile, trace_summary const& summary,
                            std::vector<file_profile> const& files) {
    std::map<std::string, work_total> ranges;
    std::map<host_phase, host_phase_time> phases;
    for (std::size_t i = 0; i < files.size(); ++i) {
        auto const& rank = summary.ranks[i];
        if (!rank.host_ranges || !rank.host_phases) {
            continue;
        }
        ++profile.host_captures;
        profile.host_steps += std::ranges::count(rank.steps, false, &step_breakdown::cut_short);
        for (auto const& row : *rank.host_ranges) {
            add_work(ranges[row.name], {.calls = row.calls, .total_ns = row.own_ns});
        }
        for (auto const& row : files[i].host_ranges_in_steps) {
            add_work(ranges[row.name], {.calls_in_steps = row.calls, .in_steps_ns = row.own_ns});
        }
        for (auto const& row :
             rank.steps.empty() ? *rank.host_phases : files[i].host_phases_in_steps) {
            phases[row.phase] = {row.phase,
                                 saturating_add(phases[row.phase].total_ns, row.total_ns)};
        }
    }
    profile.host_ranges = greatest_work(std::move(ranges));
    profile.host_phases = with_shares(std::move(phases), &host_phase_time::total_ns);
}

} // namespace runlens::detail
