#pragma once

#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/core/detail/sort_runs.hpp>
#include <runlens/trace/event_role.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE bool nests_before(event_table const& events, event_row a, event_row b) {
    if (events.start[a] != events.start[b]) {
        return events.start[a] < events.start[b];
    }
    return std::tuple{events.kind[a] == event_kind::runtime_call, events.duration[b]} <
           std::tuple{events.kind[b] == event_kind::runtime_call, events.duration[a]};
}

RUNLENS_INLINE host_timeline::host_timeline(trace const& source)
    : trace_{&source}, parents_(event_count(source), no_event), roles_(event_count(source)),
      threads_(source.tracks.size()) {
    std::vector<std::vector<event_row>> ranges(source.tracks.size());
    for (event_row row = 0; row < event_count(source); ++row) {
        if (is_host_range(source.events.kind[row])) {
            ranges[source.events.track[row]].push_back(row);
        }
    }
    for (std::size_t lane = 0; lane < ranges.size(); ++lane) {
        nest(std::move(ranges[lane]), threads_[lane]);
    }
}

RUNLENS_INLINE std::pair<event_row, interval> host_timeline::stretch_at(std::uint32_t lane,
                                                                        nanoseconds time) const {
    auto const& changes = threads_[lane];
    auto const passed = changes_until(changes, time);
    return {row_after(changes, passed),
            {passed == 0 ? -greatest_time : time_of(changes, passed - 1),
             passed < changes.rows.size() ? time_of(changes, passed) : greatest_time}};
}

RUNLENS_INLINE nanoseconds host_timeline::time_of(change_list const& changes,
                                                  std::size_t index) const {
    auto const span = interval_at(*trace_, changes.rows[index]);
    return changes.is_end[index] ? span.end : span.start;
}

RUNLENS_INLINE event_row host_timeline::row_after(change_list const& changes,
                                                  std::size_t passed) const {
    if (passed == 0) {
        return no_event;
    }
    auto const row = changes.rows[passed - 1];
    return changes.is_end[passed - 1] ? parents_[row] : row;
}

RUNLENS_INLINE std::size_t host_timeline::changes_until(change_list const& changes,
                                                        nanoseconds time) const {
    auto const* const first = changes.rows.data();
    auto const is_past = [&](event_row const& row) {
        return time_of(changes, static_cast<std::size_t>(&row - first)) <= time;
    };
    return static_cast<std::size_t>(
        std::partition_point(first, first + changes.rows.size(), is_past) - first);
}

RUNLENS_INLINE void host_timeline::nest(std::vector<event_row> rows, change_list& changes) {
    constexpr nanoseconds rounding = 1000;
    auto const& events = trace_->events;
    sort_runs(rows, [&](event_row a, event_row b) { return nests_before(events, a, b); });
    changes.rows.reserve(2 * rows.size());
    auto const record = [&](event_row row, nanoseconds time, bool is_end) {
        while (!changes.rows.empty() && time_of(changes, changes.rows.size() - 1) >= time) {
            changes.rows.pop_back();
            changes.is_end.pop_back();
        }
        changes.rows.push_back(row);
        changes.is_end.push_back(is_end);
    };
    event_row open = no_event;
    auto const close_before = [&](interval next) {
        for (; open != no_event; open = parents_[open]) {
            auto const end = interval_at(*trace_, open).end;
            if (end > next.start && end + rounding >= next.end) {
                return;
            }
            record(open, end, true);
        }
    };
    for (auto const row : rows) {
        close_before(interval_at(*trace_, row));
        parents_[row] = std::exchange(open, row);
        inherit_roles(row);
        record(row, events.start[row], false);
    }
    close_before({greatest_time, greatest_time});
}

inline host_phase phase_told_by(role_set roles, host_phase outer) {
    using role = event_role;
    if (roles.has_any_of({role::data_loader, role::named_loading})) {
        return host_phase::loading;
    }
    if (roles.has_any_of({role::backward, role::named_backward})) {
        return host_phase::backward;
    }
    if (roles.has_any_of({role::optimizer, role::named_optimizer})) {
        return host_phase::optimizer;
    }
    // A module that is called in an optimizer's range is in its closure.
    bool const is_in_closure = roles.has(role::module) && outer == host_phase::optimizer;
    return roles.has(role::named_forward) || is_in_closure ? host_phase::forward : outer;
}

RUNLENS_INLINE void host_timeline::inherit_roles(event_row row) {
    using role = event_role;
    auto const own = trace_->roles[row];
    auto held = roles(parents_[row]);
    held.data_loader = held.data_loader || own.has(role::data_loader);
    held.backward = held.backward || own.has(role::backward);
    held.optimizer = held.optimizer || own.has(role::optimizer);
    held.communicates =
        held.communicates || own.has_any_of({role::host_collective, role::collective_call});
    held.in_operator = held.in_operator || own.has(role::built_in_operator);
    held.phase = phase_told_by(own, held.phase);
    roles_[row] = held;
}

} // namespace runlens::detail
