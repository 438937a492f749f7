#pragma once

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/memory_sections.hpp>
#include <runlens/report/memory_text.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace runlens {
namespace detail {

inline section_table memory_devices_table(memory_report const& report, std::size_t top) {
    std::vector<std::reference_wrapper<device_memory const>> devices{report.devices.begin(),
                                                                     report.devices.end()};
    std::ranges::stable_sort(devices, std::greater{}, gravity_of);
    auto const cells_of = [](device_memory const& one) {
        auto const predicted = one.prediction.value_or(memory_prediction{});
        return cells{
            id_cell(one.rank),
            id_cell(one.device),
            bytes_cell(one.peak_allocated_bytes),
            bytes_cell(one.peak_reserved_bytes),
            bytes_cell(predicted.changes.empty() ? std::nullopt : predicted.peak_reserved_bytes),
            number_cell(predicted.largest_batch_factor),
            {one.out_of_memory   ? "ran out"
             : one.leaks.empty() ? unknown_figure
                                 : "leaks"},
            {.text = std::string{base_name(one.file)}, .whole = one.file}};
    };
    auto data = table_of({{"rank"},
                          {"device"},
                          {"allocated"},
                          {"reserved"},
                          {"changed"},
                          {"batch that fits"},
                          words_column(""),
                          name_column("file")},
                         devices, cells_of, top);
    drop_unknown_columns(data);
    data.how_to_see_more = "see --top";
    return data;
}

} // namespace detail

RUNLENS_INLINE presentation present(memory_report const& report, std::size_t top) {
    presentation shown{.title = "Memory"};
    if (report.devices.empty()) {
        return shown;
    }
    auto const& device = gravest_device(report.devices);
    shown.headline = device.file + ": " + detail::device_phrase(device) + ", " +
                     detail::counted(device.allocations, "allocation") +
                     (device.steps > 0 ? " in " + detail::counted(device.steps, "whole step") : "");
    section findings{"Findings"};
    section caveats{"Caveats"};
    for (auto const& point : detail::memory_remarks(device)) {
        detail::add_remark(point.kind == remark_kind::caveat ? caveats : findings, point);
    }
    shown.sections.push_back(findings);
    detail::add_memory_sections(shown, device, top);
    if (report.devices.size() > 1) {
        shown.sections.push_back(detail::section_of(
            "Peaks of all devices", detail::memory_devices_table(report, top), true));
    }
    shown.sections.push_back(caveats);
    return shown;
}

RUNLENS_INLINE std::string to_text(memory_report const& report, std::size_t top) {
    return to_text(present(report, top));
}

RUNLENS_INLINE table memory_table(memory_report const& report) {
    table all{{"snapshot", "rank", "device", "kind", "bytes", "blocks", "file", "line", "function",
               "module"}};
    auto const add = [&](auto const&... cell) { all.rows.push_back({runlens::to_value(cell)...}); };
    for (auto const& device : report.devices) {
        for (auto const& [bytes, blocks, kind, where] : device.holders) {
            add(device.file, device.rank, device.device, kind, bytes, blocks, where.file,
                where.line, where.function, where.module);
        }
    }
    return all;
}

} // namespace runlens
