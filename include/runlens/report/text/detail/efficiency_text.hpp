#pragma once

// Categories, efficiency and a server's phases, for a terminal.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/report/text/detail/readable_table.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

inline std::string categories_text(trace_summary const& summary) {
    category_tally all;
    for (auto const& rank : summary.ranks) {
        for (auto const& row : rank.categories) {
            all.add(row);
        }
    }
    std::vector<text_row> lines{{"share", "total", "count", "category"}};
    for (auto const& row : all.rows()) {
        lines.push_back({format_percent(row.share), format_duration(row.total_ns),
                         format_count(row.count), std::string{enum_name(row.category).value_or("")},
                         stacked_bar({{"█", row.share}}, 28)});
    }
    return align_columns(lines, ">>><<");
}

/// A line for each phase, such as `decode: 40 batches of 32, median 11.3 ms, 2,835 tokens a
/// second.`
inline std::string serving_text(std::vector<phase_summary> const& phases) {
    std::string out;
    for (auto const& row : phases) {
        out += fmt::format("{}: {} {}", enum_name(row.phase).value_or(""),
                           format_count(row.batches), row.batches == 1 ? "batch" : "batches");
        out += row.mean_batch_size ? fmt::format(" of {:.4g}", *row.mean_batch_size) : "";
        out += ", median " + format_duration(row.median_ns);
        out += row.tokens_per_second
                   ? fmt::format(", {:.0f} tokens a second", *row.tokens_per_second)
                   : "";
        out += ".\n";
    }
    return out;
}

inline std::string rate_text(std::optional<double> rate) {
    constexpr double needs_no_decimals = 100;
    if (!rate) {
        return "-";
    }
    return *rate < needs_no_decimals ? fmt::format("{:.3g}", *rate) : fmt::format("{:.0f}", *rate);
}

inline std::string utilization_sentence(step_utilization const& whole) {
    if (!whole.tflops) {
        return whole.counted_share
                   ? fmt::format(
                         "utilisation is unknown, as only {} of the time in products, convolutions "
                         "and attention has a count.",
                         format_percent(whole.counted_share))
                   : "utilisation is unknown, as no operations were counted in a step.";
    }
    auto const rate = rate_text(whole.tflops) + " TFLOP/s on a device over the whole step";
    return whole.peak_share ? fmt::format("{}, {} of its peak ({}).", rate,
                                          format_percent(whole.peak_share), whole.peaks.source)
                            : rate + ". Its peak is unknown; see --device-model and --peak.";
}

/// Names the greatest of the computation that has no figures.
inline std::string coverage_sentence(rank_summary const& rank) {
    constexpr std::size_t most_names = 3;
    constexpr std::size_t name_width = 50;
    auto const modelled = rank.utilization.value_or(step_utilization{}).modelled_share;
    std::map<std::string, operator_efficiency> left;
    nanoseconds computing = 0;
    bool has_shapes = false;
    for (auto const& row : rank.efficiency.value_or(std::vector<operator_efficiency>{})) {
        bool const computes = row.category != kernel_category::memory;
        computing = saturating_add(computing, computes ? row.total_ns : 0);
        has_shapes = has_shapes || row.shapes || row.bytes;
        if (computes && !row.flops && !row.bytes) {
            auto& total =
                left.try_emplace(row.name, operator_efficiency{.name = row.name}).first->second;
            total.total_ns = saturating_add(total.total_ns, row.total_ns);
        }
    }
    if (rank.devices.empty() && computing == 0) {
        return " It has no product, convolution or attention whose operations are counted.";
    }
    if (!has_shapes) {
        return " The trace has no shapes: record it with record_shapes=True.";
    }
    std::vector<std::string> names;
    for (auto const& row : ranked_values(std::move(left), &operator_efficiency::total_ns)) {
        if (names.size() < most_names) {
            names.push_back(fmt::format("{} {}", fit(row.name, name_width),
                                        format_percent(ratio(row.total_ns, computing))));
        }
    }
    return fmt::format(" {} of the computation is modelled{}{}.", format_percent(modelled),
                       names.empty() ? "" : "; the greatest left: ", joined(names));
}

inline std::string operators_text(std::vector<operator_efficiency> const& rows,
                                  std::size_t most_rows) {
    constexpr std::size_t name_width = 40;
    constexpr std::size_t shapes_width = 60;
    auto const name_if_any = [](auto const& value) {
        return std::string{value ? enum_name(*value).value_or("") : "-"};
    };
    std::vector<text_row> lines{{"total", "calls", "TFLOP/s", "GB/s", "roofline", "bound", "saving",
                                 "dtype", "operator", "shapes"}};
    for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
        auto const& row = rows[i];
        auto shapes = row.shapes.value_or("");
        while (shapes.ends_with(",[]]")) {
            shapes.erase(shapes.size() - 4, 3);
        }
        lines.push_back(
            {format_duration(row.total_ns), format_count(row.calls), rate_text(row.tflops),
             rate_text(row.gbps), format_percent(row.roofline_share), name_if_any(row.bound),
             row.saving_ns ? format_duration(*row.saving_ns) : "-", name_if_any(row.dtype),
             fit(row.name, name_width), fit(shapes, shapes_width)});
    }
    return align_columns(lines, ">>>>><><<<") +
           (rows.size() > most_rows
                ? fmt::format("and {} more; see --top\n", rows.size() - most_rows)
                : "");
}

inline std::string efficiency_text(trace_summary const& summary, std::size_t most_rows) {
    std::string out;
    if (summary.ranks.size() > 1 && summary.utilization) {
        out += '\n' + wrapped("The job: " + utilization_sentence(*summary.utilization), "");
    }
    for (auto const& rank : summary.ranks) {
        if (rank.efficiency && rank.utilization) {
            out += '\n' + wrapped(fmt::format("Rank {}: {}{}", rank.rank,
                                              utilization_sentence(*rank.utilization),
                                              coverage_sentence(rank)),
                                  "");
            out += rank.efficiency->empty() ? "" : operators_text(*rank.efficiency, most_rows);
        }
    }
    return out;
}

} // namespace runlens::detail
