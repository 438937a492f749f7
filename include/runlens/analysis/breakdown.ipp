#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/detail/busy_parts.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/time_covered.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <iterator>
#include <span>
#include <vector>

namespace runlens {
namespace detail {

inline device_breakdown break_down_busy_time(interpreted_trace const& facts,
                                             std::span<device_event const> events) {
    auto const covered_by = [&](auto is_wanted) {
        return time_covered(facts, events,
                            [&](event_row row) { return is_wanted(facts.type_of(row)); });
    };
    device_breakdown result{.device = events.front().device, .events = std::ssize(events)};
    auto const parts = busy_parts(covered_by);
    result.busy_ns = busy_time(parts);
    result.compute_ns = parts.compute_ns;
    result.exposed_communication_ns = parts.exposed_communication_ns;
    result.exposed_memory_ns = parts.exposed_memory_ns;
    result.communication_ns =
        covered_by([](auto type) { return type == kernel_type::communication; });
    result.overlap =
        ratio(result.communication_ns - result.exposed_communication_ns, result.communication_ns);
    return result;
}

} // namespace detail

RUNLENS_INLINE std::vector<device_breakdown> break_down(trace_context const& context) {
    auto const& facts = context.interpreted();
    std::vector<device_breakdown> devices;
    for (auto const events : detail::split_by_device(facts.events)) {
        auto& device = devices.emplace_back(break_down_busy_time(facts, events));
        device.span_ns = device.busy_ns;
    }
    auto device = devices.begin();
    facts.for_each_gap([&](detail::idle_gap const& gap) {
        device = std::find_if(device, devices.end(),
                              [&](auto const& row) { return row.device == gap.next.device; });
        device->span_ns += length(gap.span);
        device->idle_ns += length(gap.span);
        device->idle += facts.classes_of(gap);
    });
    return devices;
}

} // namespace runlens
