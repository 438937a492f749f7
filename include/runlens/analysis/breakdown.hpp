#pragma once

// Where each device's time went. docs/definitions.md defines the terms.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens {

/// compute + exposed communication + exposed memory + idle = span.
struct device_breakdown {
    std::int64_t device = 0;
    std::int64_t events = 0;
    nanoseconds span_ns = 0; ///< From the first start to the last end.
    nanoseconds busy_ns = 0;
    nanoseconds idle_ns = 0;
    nanoseconds compute_ns = 0;
    nanoseconds communication_ns = 0;
    nanoseconds exposed_communication_ns = 0; ///< Communication with no computation beside it.
    nanoseconds exposed_memory_ns = 0;        ///< Copies and sets with neither beside them.
    /// The share of communication that computation hides; unknown without communication.
    std::optional<double> overlap{};
    idle_split idle{};
};

namespace detail {

/// `events` are those of one device, by start, and there is at least one.
inline device_breakdown break_down_device(trace const& source, device_events_view events,
                                          kernel_types const& type_of,
                                          nanoseconds kernel_wait_limit) {
    auto const covered_by = [&](auto is_wanted) {
        std::vector<interval> spans;
        for (auto const& work : events) {
            if (is_wanted(type_of(work.row))) {
                spans.push_back(interval_at(source, work.row));
            }
        }
        return union_length(spans);
    };
    device_breakdown result{.device = events.front().device, .events = std::ssize(events)};
    result.busy_ns = covered_by([](auto) { return true; });
    result.compute_ns = covered_by([](auto type) { return type == kernel_type::computation; });
    result.communication_ns =
        covered_by([](auto type) { return type == kernel_type::communication; });
    auto const in_kernels = covered_by([](auto type) { return type != kernel_type::memory; });
    result.exposed_communication_ns = in_kernels - result.compute_ns;
    result.exposed_memory_ns = result.busy_ns - in_kernels;
    result.overlap =
        ratio(result.communication_ns - result.exposed_communication_ns, result.communication_ns);

    for (auto const& gap : idle_gaps(source, events)) {
        result.idle_ns += length(gap.span);
        result.idle += split_gap(gap.span, gap.ready, kernel_wait_limit);
    }
    result.span_ns = result.busy_ns + result.idle_ns;
    return result;
}

} // namespace detail

/// One entry for each device that has events, by id.
inline std::vector<device_breakdown> break_down(trace const& source,
                                                analysis_options const& options = {}) {
    detail::kernel_types const type_of{source, options.rules};
    std::vector<device_breakdown> devices;
    for (auto const events : detail::split_by_device(source.device_events)) {
        devices.push_back(
            detail::break_down_device(source, events, type_of, options.kernel_wait_limit));
    }
    return devices;
}

} // namespace runlens
