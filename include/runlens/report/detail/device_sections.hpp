#pragma once

// A summary's devices and kernels.

#include <runlens/analysis/kernels.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/report/detail/job_wording.hpp>
#include <runlens/report/detail/time_tables.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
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
    return fmt::format("Compute is {} on the median device, and {} to {} on nine in ten.", at(50),
                       at(5), at(95));
}

inline divided_row device_row(section_cell rank, section_cell id, nanoseconds span,
                              device_breakdown const& device) {
    return {{std::move(rank), std::move(id), duration_cell(span)},
            time_parts{device.compute_ns, device.exposed_communication_ns, device.exposed_memory_ns,
                       device.idle_ns},
            device.span_ns,
            {percent_cell(device.overlap)}};
}

inline section devices_section(std::vector<ranked_device> devices, std::size_t most_rows) {
    section part{"Devices"};
    auto const count = std::ssize(devices);
    auto const total = total_of(devices);
    if (devices.size() > most_rows) {
        add_paragraph(part, compute_distribution(devices));
        keep_extremes(devices, most_rows);
        add_paragraph(part, fmt::format("The {} of {} with the least and the most compute:",
                                        most_rows, counted(count, "device")));
    }
    std::vector<divided_row> rows;
    for (auto const& [rank, device] : devices) {
        rows.push_back(device_row(id_cell(rank), id_cell(device.device), device.span_ns, device));
    }
    if (count > 1) {
        rows.push_back(device_row({"mean"}, {}, total.span_ns / count, total));
    }
    add_table(part, divided_table({{"rank"}, {"device"}, {"span"}}, {{"comm\noverlap"}}, rows));
    return part;
}

inline std::string idle_sentences(device_breakdown const& total) {
    auto const share = [&](nanoseconds part) { return format_percent(ratio(part, total.idle_ns)); };
    return sentences(
        {total.idle_ns > 0
             ? fmt::format("Idle time is {} host wait, {} kernel wait and {} other.",
                           share(total.idle.host_wait_ns), share(total.idle.kernel_wait_ns),
                           share(total.idle.other_ns))
             : "",
         total.communication_ns == 0 ? "No communication." : ""});
}

inline std::vector<kernel_statistics>
over_all_ranks(trace_summary const& summary, std::vector<kernel_statistics> rank_summary::*rows) {
    std::vector<std::span<kernel_statistics const>> tables;
    for (auto const& rank : summary.ranks) {
        tables.emplace_back(rank.*rows);
    }
    return merge_kernel_tables(tables, kernel_grouping::name);
}

inline char const* abbreviation(kernel_type type) {
    switch (type) {
    case kernel_type::computation:
        return "comp";
    case kernel_type::memory:
        return "mem";
    default:
        return "comm";
    }
}

/// The last row has the share of those that are left out.
inline section kernels_section(trace_summary const& summary, std::size_t most_rows,
                               std::size_t name_width) {
    auto const kernels = over_all_ranks(summary, &rank_summary::kernels);
    auto const cells_of = [](kernel_statistics const& row) {
        return cells{
            percent_cell(row.share),    duration_cell(row.total_ns),  count_cell(row.count),
            duration_cell(row.mean_ns), duration_cell(row.stddev_ns), duration_cell(row.min_ns),
            duration_cell(row.max_ns),  {abbreviation(row.type)},     {row.name}};
    };
    auto data = table_of({{"share"},
                          {"total"},
                          {"count"},
                          {"mean"},
                          {"stddev"},
                          {"min"},
                          {"max"},
                          words_column("type"),
                          name_column("kernel", name_width)},
                         kernels, cells_of, most_rows);
    if (data.rows_left_out > 0) {
        double share = 0;
        for (auto const& row : std::span{kernels}.last(data.rows_left_out)) {
            share += row.share.value_or(0);
        }
        auto& rest = data.rows.emplace_back(data.columns.size());
        rest.front() = percent_cell(share);
        rest.back() = {more_rows_text(data)};
        data.rows_left_out = 0;
    }
    return section_of("Kernels", std::move(data));
}

inline section kernel_types_section(trace_summary const& summary) {
    std::vector<shared_time> rows;
    for (auto const& row : over_all_ranks(summary, &rank_summary::kernel_types)) {
        rows.push_back({row.name, row.share.value_or(0), row.total_ns, row.count});
    }
    return section_of("Kernel types", shares_table("type", rows));
}

inline section categories_section(trace_summary const& summary) {
    category_tally all;
    for (auto const& rank : summary.ranks) {
        for (auto const& row : rank.categories) {
            all.add(row);
        }
    }
    std::vector<shared_time> rows;
    for (auto const& row : all.rows()) {
        rows.push_back({name_of_choice(row.category), row.share, row.total_ns, row.count});
    }
    return section_of("Categories", shares_table("category", rows));
}

} // namespace runlens::detail
