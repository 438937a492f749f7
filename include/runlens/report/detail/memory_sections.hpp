#pragma once

// The peak of one device's memory: its kinds, its holders, and its place in time.

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/memory_remarks.hpp>
#include <runlens/report/presentation.hpp>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::string peak_sentences(device_memory const& device) {
    auto const& peak = device.peak;
    auto const when =
        moment_phrase(peak) +
        (peak.time_ns ? ", " + format_duration(*peak.time_ns) + " into the recording" : "");
    auto const text =
        "The peak was " + format_bytes(device.peak_allocated_bytes) +
        (device.peak_allocated_bytes == device.older_bytes ? ", as the recording began" : when);
    return text + ". " + reserve_sentence(peak) +
           (device.peak_reserved_bytes > peak.reserved_bytes
                ? " The most ever reserved was " + format_bytes(device.peak_reserved_bytes) + '.'
                : "");
}

inline section_table memory_kinds_table(device_memory const& device) {
    auto kinds = device.kinds;
    std::erase_if(kinds, [](kind_bytes const& row) { return row.bytes == 0; });
    auto const cells_of = [&](kind_bytes const& row) {
        auto const share = ratio(row.bytes, device.peak_allocated_bytes);
        return cells{percent_cell(share),
                     bytes_cell(row.bytes),
                     {name_of_choice(row.kind)},
                     bar_cell({share.value_or(0)})};
    };
    return table_of({{"of the peak"}, {"size"}, words_column(""), bar_column(40)}, kinds, cells_of);
}

inline section_table memory_holders_table(device_memory const& device, std::size_t most_rows) {
    auto const cells_of = [](memory_holder const& row) {
        auto const& where = row.where;
        return cells{bytes_cell(row.bytes),
                     count_cell(row.blocks),
                     {name_of_choice(row.kind)},
                     where.file ? section_cell{.text = line_phrase(where),
                                               .whole = fmt::format("{}:{}", *where.file,
                                                                    where.line.value_or(0))}
                                : section_cell{unknown_figure},
                     {where.module.value_or(unknown_figure)}};
    };
    auto data = table_of({{"held"},
                          {"blocks"},
                          words_column("kind"),
                          name_column("line", 44),
                          name_column("module", 36)},
                         device.holders, cells_of, most_rows);
    drop_unknown_columns(data);
    return data;
}

inline chart memory_chart(device_memory const& device) {
    boost::json::array kinds;
    for (auto const& row : device.kinds) {
        kinds.emplace_back(name_of_choice(row.kind));
    }
    return {"memory", {{"kinds", std::move(kinds)}, {"samples", to_value(device.timeline)}}};
}

inline void add_memory_sections(presentation& shown, device_memory const& device,
                                std::size_t most_holders) {
    section peak{"Memory"};
    add_paragraph(peak, peak_sentences(device));
    if (device.timeline.size() > 1) {
        peak.blocks.emplace_back(memory_chart(device));
    }
    shown.sections.push_back(std::move(peak));
    shown.sections.push_back(section_of("", memory_kinds_table(device)));
    shown.sections.push_back(section_of("", memory_holders_table(device, most_holders)));
}

} // namespace runlens::detail
