#pragma once

#include <runlens/analysis/kernels.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/report/text/detail/text_parts.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace runlens::detail {

inline std::vector<kernel_statistics>
over_all_ranks(trace_summary const& summary, std::vector<kernel_statistics> rank_summary::*rows) {
    std::vector<std::span<kernel_statistics const>> tables;
    for (auto const& rank : summary.ranks) {
        tables.emplace_back(rank.*rows);
    }
    return merge_kernel_tables(tables, kernel_grouping::name);
}

inline std::string_view abbreviation(kernel_type type) {
    switch (type) {
    case kernel_type::computation:
        return "comp";
    case kernel_type::memory:
        return "mem";
    default:
        return "comm";
    }
}

inline std::string kernels_text(trace_summary const& summary, std::size_t most_rows,
                                std::size_t name_width) {
    auto const kernels = over_all_ranks(summary, &rank_summary::kernels);
    std::vector<text_row> lines{
        {"share", "total", "count", "mean", "stddev", "min", "max", "type", "kernel"}};
    double share_left_out = 0;
    for (auto const& row : kernels) {
        if (lines.size() > most_rows) {
            share_left_out += row.share.value_or(0);
            continue;
        }
        auto const deviation = row.stddev_ns ? format_duration(*row.stddev_ns) : "-";
        lines.push_back({format_percent(row.share), format_duration(row.total_ns),
                         format_count(row.count), format_duration(row.mean_ns), deviation,
                         format_duration(row.min_ns), format_duration(row.max_ns),
                         std::string{abbreviation(row.type)}, fit(row.name, name_width)});
    }
    if (kernels.size() > most_rows) {
        auto const more = static_cast<std::int64_t>(kernels.size() - most_rows);
        lines.push_back({format_percent(share_left_out), "", "", "", "", "", "", "",
                         fmt::format("({} more)", format_count(more))});
    }
    return align_columns(lines, ">>>>>>><<");
}

inline std::string kernel_types_text(trace_summary const& summary) {
    std::vector<text_row> lines{{"share", "total", "count", "type"}};
    for (auto const& row : over_all_ranks(summary, &rank_summary::kernel_types)) {
        lines.push_back({format_percent(row.share), format_duration(row.total_ns),
                         format_count(row.count), row.name,
                         stacked_bar({{"█", row.share.value_or(0)}}, 28)});
    }
    return align_columns(lines, ">>><<");
}

} // namespace runlens::detail
