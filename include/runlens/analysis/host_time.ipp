#pragma once

#include <runlens/analysis/detail/no_range.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/detail/with_shares.hpp>
#include <runlens/analysis/host_time.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

struct counted_range {
    event_row row = no_event;
    nanoseconds own = 0;
    bool is_recursive = false; ///< It lies inside another of its name.
};

inline host_phase phase_of(host_roles roles) {
    if (roles.communicates) {
        return host_phase::communication;
    }
    return roles.phase == host_phase::other && roles.in_operator ? host_phase::forward
                                                                 : roles.phase;
}

/// The host's ranges in scope, thread by thread. Python frames are passed over, so that their time
/// is that of the range around them.
inline std::vector<counted_range> count_host_ranges(shared_indices const& shared) {
    auto const& source = shared.source;
    auto const& events = source.events;
    std::vector<counted_range> ranges;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (is_host_range(events.kind[row]) && events.kind[row] != event_kind::python_frame &&
            shared.in_scope(row)) {
            ranges.push_back({row, events.duration[row]});
        }
    }
    std::ranges::stable_sort(ranges, {}, [&](counted_range const& range) {
        return std::tuple{events.track[range.row], events.start[range.row],
                          -events.duration[range.row]};
    });
    std::vector<counted_range*> open;
    std::vector<std::int64_t> open_by_name(source.symbols.size());
    for (auto& range : ranges) {
        auto const span = interval_at(source, range.row);
        while (!open.empty() && (events.track[open.back()->row] != events.track[range.row] ||
                                 interval_at(source, open.back()->row).end <= span.start)) {
            --open_by_name[events.name[open.back()->row]];
            open.pop_back();
        }
        if (!open.empty()) {
            auto& outer = *open.back();
            auto const inside = std::min(span.end, interval_at(source, outer.row).end) - span.start;
            outer.own = std::max<nanoseconds>(outer.own - inside, 0);
        }
        range.is_recursive = open_by_name[events.name[range.row]]++ > 0;
        open.push_back(&range);
    }
    return ranges;
}

} // namespace detail

RUNLENS_INLINE std::vector<host_range_time> host_time_by_range(trace_context const& context) {
    auto const& source = context.source();
    std::map<std::string_view, host_range_time> rows;
    for (auto const& range : detail::count_host_ranges(context.indices())) {
        bool const is_step = context.indices().is_step_range(range.row);
        auto const name = is_step ? detail::no_range_name : name_at(source, range.row);
        auto& row = rows[name];
        if (row.calls++ == 0) {
            row.name = name;
        }
        row.own_ns = detail::saturating_add(row.own_ns, range.own);
        if (!range.is_recursive) {
            auto const inclusive = is_step ? range.own : source.events.duration[range.row];
            row.inclusive_ns = detail::saturating_add(row.inclusive_ns, inclusive);
        }
    }
    return detail::with_shares(std::move(rows), &host_range_time::own_ns);
}

RUNLENS_INLINE std::vector<host_phase_time> host_time_by_phase(trace_context const& context) {
    std::map<host_phase, host_phase_time> rows;
    for (auto const& range : detail::count_host_ranges(context.indices())) {
        auto const phase = detail::phase_of(context.indices().host().roles(range.row));
        auto& row = rows[phase];
        row = {phase, detail::saturating_add(row.total_ns, range.own)};
    }
    return detail::with_shares(std::move(rows), &host_phase_time::total_ns);
}

} // namespace runlens
