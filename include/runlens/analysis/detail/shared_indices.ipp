#pragma once

#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/trace/detail/kernel_label.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <string>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE idle_split shared_indices::classes_of(idle_gap const& gap) const {
    auto const queued = gap.span.end - gap.ready;
    idle_split split{.host_wait_ns = gap.ready - gap.span.start};
    if (gap.queued_for < options.kernel_wait_limit) {
        split.kernel_wait_ns = queued;
    } else {
        split.other_ns = queued;
    }
    return split;
}

RUNLENS_INLINE std::vector<event_row> const& shared_indices::lost_launches() const {
    return lost_launch_cache ? *lost_launch_cache
                             : lost_launch_cache.emplace(unserved_launches(source));
}

RUNLENS_INLINE std::vector<timed_step> const& shared_indices::timed_steps() const {
    return timed_step_cache ? *timed_step_cache
                            : timed_step_cache.emplace(time_steps(source, steps, lost_launches()));
}

RUNLENS_INLINE std::string const& shared_indices::short_name_at(event_row row) const {
    auto const [entry, is_new] = short_name_cache.try_emplace(source.events.name[row]);
    if (is_new) {
        entry->second = short_kernel_name(name_at(source, row));
    }
    return entry->second;
}

RUNLENS_INLINE bool shared_indices::is_step_range(event_row row) const {
    return steps.is_step(row) || has_role(source, row, event_role::step);
}

RUNLENS_INLINE std::vector<interval> computation_among(shared_indices const& shared,
                                                       device_events_view events) {
    std::vector<interval> spans;
    spans.reserve(events.size());
    for (auto const& work : events) {
        if (shared.type_of(work.row) == kernel_type::computation) {
            spans.push_back(interval_at(shared.source, work.row));
        }
    }
    return spans;
}

} // namespace runlens::detail
