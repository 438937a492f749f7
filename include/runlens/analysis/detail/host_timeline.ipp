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

/// By start; of ranges that start together, the outer one first.
inline bool nests_before(event_table const& events, event_row a, event_row b) {
    if (events.start[a] != events.start[b]) {
        return events.start[a] < events.start[b];
    }
    return std::tuple{events.kind[a] == event_kind::runtime_call, events.duration[b]} <
           std::tuple{events.kind[b] == event_kind::runtime_call, events.duration[a]};
}

inline std::vector<std::vector<event_row>> ranges_by_track(trace const& source) {
    std::vector<std::vector<event_row>> ranges(source.tracks.size());
    for (event_row row = 0; row < event_count(source); ++row) {
        if (is_host_range(source.events.kind[row])) {
            ranges[source.events.track[row]].push_back(row);
        }
    }
    for (auto& rows : ranges) {
        sort_runs(rows,
                  [&](event_row a, event_row b) { return nests_before(source.events, a, b); });
    }
    return ranges;
}

RUNLENS_INLINE host_timeline::host_timeline(trace const& source, step_index const& steps)
    : trace_{&source}, parents_(event_count(source), no_event), roles_(event_count(source)),
      threads_(source.tracks.size()) {
    for (auto const& step : steps.ranges()) {
        if (step.row != no_event) {
            roles_[step.row].is_step = true;
        }
    }
    auto ranges = ranges_by_track(source);
    for (std::size_t lane = 0; lane < ranges.size(); ++lane) {
        nest(std::exchange(ranges[lane], {}), threads_[lane]);
    }
}

RUNLENS_INLINE std::vector<event_row> host_timeline::outer_first() const {
    std::vector<event_row> all;
    for (auto const& rows : ranges_by_track(*trace_)) {
        all.insert(all.end(), rows.begin(), rows.end());
    }
    return all;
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

RUNLENS_INLINE void host_timeline::nest(std::vector<event_row> const& rows, change_list& changes) {
    constexpr nanoseconds rounding = 1000;
    auto const& events = trace_->events;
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

inline training_phase phase_told_by(role_set roles, training_phase outer) {
    using role = event_role;
    if (roles.has_any_of({role::data_loader, role::named_loading})) {
        return training_phase::loading;
    }
    if (roles.has_any_of({role::backward, role::named_backward})) {
        return training_phase::backward;
    }
    if (roles.has_any_of({role::optimizer, role::named_optimizer})) {
        return training_phase::optimizer;
    }
    // A module that is called in an optimizer's range is in its closure.
    bool const is_in_closure = roles.has(role::module) && outer == training_phase::optimizer;
    return roles.has(role::named_forward) || is_in_closure ? training_phase::forward : outer;
}

RUNLENS_INLINE void host_timeline::inherit_roles(event_row row) {
    using role = event_role;
    auto const own = trace_->roles[row];
    auto held = roles(parents_[row]);
    held.is_step = roles_[row].is_step || own.has(role::step);
    // Before 2022 annotations had the operators' kind, so the well-known ones go by their roles.
    held.is_operator = trace_->events.kind[row] == event_kind::host_operator && !held.is_step &&
                       !own.has_any_of({role::optimizer, role::data_loader});
    held.in_data_loader = held.in_data_loader || own.has(role::data_loader);
    held.in_backward_node = held.in_backward_node || own.has(role::backward);
    held.in_optimizer = held.in_optimizer || own.has(role::optimizer);
    held.in_collective =
        held.in_collective || own.has_any_of({role::host_collective, role::collective_call});
    held.in_operator = held.in_operator || held.is_operator;
    held.in_built_in_operator = held.in_built_in_operator || own.has(role::built_in_operator);
    held.told_phase = phase_told_by(own, held.told_phase);
    roles_[row] = held;
}

} // namespace runlens::detail
