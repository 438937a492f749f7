#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

struct ranked_device {
    std::int64_t rank;
    device_breakdown breakdown;
};

inline std::vector<ranked_device> all_devices(trace_summary const& summary) {
    std::vector<ranked_device> devices;
    for (auto const& rank : summary.ranks) {
        for (auto const& device : rank.devices) {
            devices.push_back({rank.rank, device});
        }
    }
    return devices;
}

/// The sum of each time over the devices.
inline device_breakdown total_of(std::vector<ranked_device> const& devices) {
    device_breakdown total;
    for (auto const& [rank, device] : devices) {
        for (auto const field :
             {&device_breakdown::events, &device_breakdown::span_ns, &device_breakdown::idle_ns,
              &device_breakdown::compute_ns, &device_breakdown::communication_ns,
              &device_breakdown::exposed_communication_ns, &device_breakdown::exposed_memory_ns}) {
            total.*field = saturating_add(total.*field, device.*field);
        }
        total.idle += device.idle;
    }
    total.overlap =
        ratio(total.communication_ns - total.exposed_communication_ns, total.communication_ns);
    return total;
}

inline std::string breakdown_bar(device_breakdown const& device, long width) {
    auto const share = [&](nanoseconds part) { return ratio(part, device.span_ns).value_or(0); };
    return stacked_bar({{"█", share(device.compute_ns)},
                        {"▒", share(device.exposed_communication_ns)},
                        {"░", share(device.exposed_memory_ns)},
                        {"·", share(device.idle_ns)}},
                       width);
}

inline text_row device_line(std::string rank, std::string id, nanoseconds span,
                            device_breakdown const& device) {
    auto const share = [&](nanoseconds part) {
        return format_percent(ratio(part, device.span_ns));
    };
    return {std::move(rank),
            std::move(id),
            format_duration(span),
            share(device.compute_ns),
            share(device.exposed_communication_ns),
            share(device.exposed_memory_ns),
            share(device.idle_ns),
            format_percent(device.overlap),
            breakdown_bar(device, 28)};
}

/// Keeps the devices with the least and the greatest share of compute, in that order.
inline void keep_extremes(std::vector<ranked_device>& devices, std::size_t count) {
    auto const compute = [](ranked_device const& row) {
        return ratio(row.breakdown.compute_ns, row.breakdown.span_ns);
    };
    std::stable_sort(devices.begin(), devices.end(),
                     [&](auto const& a, auto const& b) { return compute(a) < compute(b); });
    auto const greatest = static_cast<std::ptrdiff_t>(count / 2);
    devices.erase(devices.begin() + static_cast<std::ptrdiff_t>(count) - greatest,
                  devices.end() - greatest);
}

inline std::string compute_distribution(std::vector<ranked_device> const& devices) {
    std::vector<std::optional<double>> shares;
    for (auto const& row : devices) {
        shares.push_back(ratio(row.breakdown.compute_ns, row.breakdown.span_ns));
    }
    std::sort(shares.begin(), shares.end());
    auto const at = [&](std::size_t percent) {
        return format_percent(shares[(shares.size() - 1) * percent / 100]);
    };
    return fmt::format("Compute is {} on the median device, and {} to {} on nine in ten.\n", at(50),
                       at(5), at(95));
}

inline std::string devices_text(trace_summary const& summary, std::size_t most_rows) {
    auto devices = all_devices(summary);
    auto const count = std::ssize(devices);
    auto const total = total_of(devices);
    std::string out;
    if (devices.size() > most_rows) {
        out += compute_distribution(devices);
        keep_extremes(devices, most_rows);
        out += fmt::format("The {} of {} with the least and the most compute:\n", most_rows,
                           counted(count, "device"));
    }

    std::vector<text_row> lines{
        {"", "", "", "", "exposed", "exposed", "", "comm"},
        {"rank", "device", "span", "█ compute", "▒ comm", "░ memory", "· idle", "overlap"}};
    for (auto const& [rank, device] : devices) {
        lines.push_back(device_line(std::to_string(rank), std::to_string(device.device),
                                    device.span_ns, device));
    }
    if (count > 1) {
        lines.push_back(device_line("mean", "", total.span_ns / count, total));
    }
    out += align_columns(lines, ">>>>>>>><");

    if (total.idle_ns > 0) {
        auto const share = [&](nanoseconds part) {
            return format_percent(ratio(part, total.idle_ns));
        };
        out += fmt::format("\nIdle time is {} host wait, {} kernel wait and {} other.",
                           share(total.idle.host_wait_ns), share(total.idle.kernel_wait_ns),
                           share(total.idle.other_ns));
    }
    if (total.communication_ns == 0) {
        out += total.idle_ns > 0 ? " No communication." : "\nNo communication.";
    }
    return out.ends_with('\n') ? out : out + '\n';
}

} // namespace runlens::detail
