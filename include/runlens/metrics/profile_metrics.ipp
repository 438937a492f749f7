#pragma once

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/metrics/profile_metrics.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/listed_devices.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>

namespace runlens {
namespace detail {

inline std::optional<double> average_step_ms(trace const& source) {
    for (bool const on_device : {true, false}) {
        nanoseconds total = 0;
        std::int64_t count = 0;
        for (event_row row = 0; row < event_count(source); ++row) {
            auto const kind = source.events.kind[row];
            bool const on_steps_line =
                kind == event_kind::device_range &&
                source.symbols[source.events.category[row]] == "Steps" &&
                !contains(source.symbols[source.tracks[source.events.track[row]].process_name],
                          "SparseCore");
            if (on_device
                    ? on_steps_line
                    : kind == event_kind::annotation && integer_argument(source, row, "step_num")) {
                total = saturating_add(total, source.events.duration[row]);
                ++count;
            }
        }
        if (auto const mean = ratio(total, count)) {
            constexpr double ns_per_ms = 1e6;
            return *mean / ns_per_ms;
        }
    }
    return std::nullopt;
}

/// `peak` names a device property, whose unit is `per_second` of `work`.
inline std::optional<double> utilization(trace const& source, nanoseconds busy,
                                         std::optional<std::int64_t> stated_cost::*work,
                                         std::string_view peak, double per_second) {
    auto const rate = listed_device_figure(source, peak);
    std::optional<double> done;
    for (auto const& event : source.device_events) {
        if (auto const* const cost = source.internal.stated_costs.find(event.row);
            cost != nullptr && cost->*work) {
            done = done.value_or(0) + static_cast<double>(*(cost->*work));
        }
    }
    if (!rate || !done || busy <= 0) {
        return std::nullopt;
    }
    constexpr double ns_per_second = 1e9;
    return *done / (*rate * per_second * static_cast<double>(busy) / ns_per_second);
}

} // namespace detail

RUNLENS_INLINE profile_metrics measure_profile(trace const& source) {
    auto const devices = break_down(source);
    nanoseconds busy = 0;
    nanoseconds span = 0;
    for (auto const& device : devices) {
        busy = detail::saturating_add(busy, device.busy_ns);
        span = detail::saturating_add(span, device.span_ns);
    }
    auto const listed = listed_devices(source);
    return {.device_type = listed.empty() ? std::nullopt : listed.front().name,
            .device_count = std::ssize(devices),
            .average_step_ms = detail::average_step_ms(source),
            .busy_share = detail::ratio(busy, span),
            .flop_utilization = detail::utilization(source, busy, &detail::stated_cost::flops,
                                                    "peak_teraflops_per_second", 1e12),
            .bandwidth_utilization = detail::utilization(source, busy, &detail::stated_cost::bytes,
                                                         "peak_hbm_bw_gigabytes_per_second", 1e9)};
}

} // namespace runlens
