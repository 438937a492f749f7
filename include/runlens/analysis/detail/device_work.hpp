#pragma once

// What most analyses ask of the device events.

#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

namespace runlens::detail {

using device_events_view = std::span<device_event const>;

/// The events of each device, in order of device and start.
inline std::vector<device_events_view> split_by_device(device_events_view events) {
    std::vector<device_events_view> devices;
    for (auto first = events.begin(); first != events.end();) {
        auto const last = std::partition_point(
            first, events.end(), [&](auto const& work) { return work.device == first->device; });
        devices.emplace_back(first, last);
        first = last;
    }
    return devices;
}

/// Classifies each distinct name once.
class kernel_types {
public:
    /// `collective_copies` are in order.
    kernel_types(trace const& source, kernel_rules const& rules,
                 std::vector<event_row> collective_copies)
        : trace_{&source},
          by_name_(source.symbols.size()), collective_copies_{std::move(collective_copies)} {
        for (auto const& work : source.device_events) {
            auto& type = by_name_[source.events.name[work.row]];
            if (!type) {
                type = classify_kernel(name_at(source, work.row), rules);
            }
        }
    }

    /// `row` must be a device event.
    kernel_type operator()(event_row row) const {
        if (trace_->events.kind[row] == event_kind::collective) {
            return kernel_type::communication;
        }
        auto const type = by_name_[trace_->events.name[row]].value_or(kernel_type::computation);
        bool const is_copy = trace_->events.kind[row] == event_kind::copy;
        if (is_copy && std::ranges::binary_search(collective_copies_, row)) {
            return kernel_type::communication;
        }
        return is_copy && type == kernel_type::computation ? kernel_type::memory : type;
    }

private:
    trace const* trace_;
    std::vector<std::optional<kernel_type>> by_name_;
    std::vector<event_row> collective_copies_;
};

/// A stretch in which a device runs nothing.
struct idle_gap {
    interval span;
    nanoseconds ready;          ///< When the host had launched the next event, clamped to the gap.
    device_event next;          ///< Of the events that end the gap, the one that was ready first.
    nanoseconds queued_for = 0; ///< From `ready` to the end, before a window cut the gap.
};

/// `events` are those of one device, by start. Gaps are about as many as events, so they are found
/// again each time and not stored.
template <class Visit>
void for_each_idle_gap(trace const& source, device_events_view events, Visit visit) {
    auto busy_until = greatest_time;
    for (auto work = events.begin(); work != events.end(); ++work) {
        auto const span = interval_at(source, work->row);
        if (span.start > busy_until) {
            idle_gap gap{{busy_until, span.start}, greatest_time + 1, *work};
            for (auto next = work;
                 next != events.end() && source.events.start[next->row] == span.start; ++next) {
                auto const launched =
                    next->launch == no_event ? busy_until : interval_at(source, next->launch).end;
                if (auto const ready = std::clamp(launched, busy_until, span.start);
                    ready < gap.ready) {
                    gap.ready = ready;
                    gap.next = *next;
                }
            }
            visit(gap);
        }
        busy_until = work == events.begin() ? span.end : std::max(span.end, busy_until);
    }
}

} // namespace runlens::detail
