#pragma once

#include <runlens/analysis/detail/host_ranges.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/with_shares.hpp>
#include <runlens/analysis/host_time.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
RUNLENS_INLINE std::vector<host_range_time> host_time_by_range(trace_context const& context) {
    std::map<std::string_view, host_range_time> rows;
    for (auto const& range : detail::count_host_ranges(context.interpreted())) {
        auto& row = rows[range.name];
        if (row.calls++ == 0) {
            row.name = range.name;
        }
        row.own_ns = detail::saturating_add(row.own_ns, range.own);
        row.inclusive_ns = detail::saturating_add(row.inclusive_ns, range.inclusive);
    }
    return detail::with_shares(std::move(rows), &host_range_time::own_ns);
}

RUNLENS_INLINE std::vector<host_phase_time> host_time_by_phase(trace_context const& context) {
    std::map<training_phase, host_phase_time> rows;
    for (auto const& range : detail::count_host_ranges(context.interpreted())) {
        auto& row = rows[range.phase];
        row = {range.phase, detail::saturating_add(row.total_ns, range.own)};
    }
    return detail::with_shares(std::move(rows), &host_phase_time::total_ns);
}

} // namespace runlens
