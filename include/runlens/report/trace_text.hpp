#pragma once

// A job's summary for a terminal.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/report/detail/devices_text.hpp>
#include <runlens/report/detail/kernels_text.hpp>
#include <runlens/report/detail/text_parts.hpp>
#include <runlens/report/trace_tables.hpp>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace runlens {

struct trace_text_options {
    /// The views to show, with whole names. None gives the overview, which fits one screen.
    std::vector<trace_view> views{};
    /// The most rows of a table. Without it, a view shows all and the overview ten.
    std::optional<std::size_t> top{};
};

namespace detail {

inline std::string headline(trace_summary const& summary) {
    std::set<std::string> models;
    std::set<std::int64_t> ranks;
    bool simulated = false;
    for (auto const& rank : summary.ranks) {
        for (auto const& device : rank.hardware) {
            if (device.name) {
                models.insert(fit(*device.name, 40));
            }
        }
        ranks.insert(rank.rank);
        simulated = simulated || rank.simulated;
    }
    auto line = ranks.size() == 1 ? fmt::format("Rank {}", *ranks.begin())
                                  : counted(std::ssize(ranks), "rank");
    if (summary.world_size > std::ssize(ranks)) {
        line += " of " + format_count(*summary.world_size);
    }
    if (summary.ranks.size() > ranks.size()) {
        line += " in " + counted(std::ssize(summary.ranks), "file");
    }
    if (!models.empty()) {
        line += " on " + (models.size() > 2 ? counted(std::ssize(models), "device model")
                                            : fmt::format("{}", fmt::join(models, " and ")));
    }
    auto const events = total_of(all_devices(summary)).events;
    return fmt::format("{}: {}{}\n", line,
                       events == 0 ? "no device events" : counted(events, "device event"),
                       simulated ? " (simulated, not a recording)" : "");
}

inline std::string coverage_text(trace_summary const& summary) {
    launch_coverage total;
    for (auto const& rank : summary.ranks) {
        total.device_events_without_launch += rank.coverage.device_events_without_launch;
        total.launches_without_device_events += rank.coverage.launches_without_device_events;
    }
    std::string out;
    if (total.device_events_without_launch > 0) {
        out += fmt::format("The trace lacks the launch of {}, so host wait may be understated.\n",
                           counted(total.device_events_without_launch, "device event"));
    }
    if (total.launches_without_device_events > 0) {
        out += fmt::format(
            "The trace lacks the device events of {}, so idle time may be overstated.\n",
            counted(total.launches_without_device_events, "launch call"));
    }
    return out;
}

} // namespace detail

/// Kernel figures are over all ranks. Safe on a terminal.
inline std::string to_text(trace_summary const& summary, trace_text_options const& options = {}) {
    constexpr std::size_t overview_rows = 10;
    constexpr std::size_t overview_name_width = 54;
    bool const is_overview = options.views.empty();
    auto const rows =
        options.top.value_or(is_overview ? overview_rows : std::numeric_limits<std::size_t>::max());

    auto out = detail::headline(summary);
    if (detail::all_devices(summary).empty()) {
        return out;
    }
    std::vector const overview{trace_view::devices, trace_view::kernel_types, trace_view::kernels};
    for (auto const view : is_overview ? overview : options.views) {
        out += '\n';
        switch (view) {
        case trace_view::devices:
            out += detail::devices_text(summary, rows) + detail::coverage_text(summary);
            break;
        case trace_view::kernel_types:
            out += detail::kernel_types_text(summary);
            break;
        case trace_view::kernels:
            out += detail::kernels_text(summary, rows, is_overview ? overview_name_width : 0);
            break;
        }
    }
    return out;
}

} // namespace runlens
