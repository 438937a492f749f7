#pragma once

// Each rank's operators against its device's peaks.

#include <runlens/core/detail/ranking.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::string utilization_sentence(step_utilization const& whole) {
    if (!whole.tflops) {
        return whole.counted_share
                   ? fmt::format(
                         "utilisation is unknown, as only {} of the time in products, convolutions "
                         "and attention has a count.",
                         format_percent(whole.counted_share))
                   : "utilisation is unknown, as no operations were counted in a step.";
    }
    auto const rate = rate_cell(whole.tflops).text + " TFLOP/s on a device over the whole step";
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

inline section_table efficiency_table(std::vector<operator_efficiency> const& rows,
                                      std::size_t most_rows) {
    auto const cells_of = [](operator_efficiency const& row) {
        auto shapes = row.shapes.value_or("");
        while (shapes.ends_with(",[]]")) { // Arguments that are no tensors.
            shapes.erase(shapes.size() - 4, 3);
        }
        return cells{duration_cell(row.total_ns),
                     count_cell(row.calls),
                     rate_cell(row.tflops),
                     rate_cell(row.gbps),
                     percent_cell(row.roofline_share),
                     {name_of_choice(row.bound)},
                     duration_cell(row.saving_ns),
                     {name_of_choice(row.dtype)},
                     {row.name},
                     {shapes}};
    };
    auto data = table_of({{"total"},
                          {"calls"},
                          {"TFLOP/s"},
                          {"GB/s"},
                          {"roofline"},
                          words_column("bound"),
                          {"saving"},
                          words_column("dtype"),
                          name_column("operator", 40),
                          name_column("shapes", 60)},
                         rows, cells_of, most_rows);
    data.how_to_see_more = "see --top";
    return data;
}

inline void add_efficiency_sections(presentation& shown, trace_summary const& summary,
                                    std::size_t most_rows) {
    if (summary.ranks.size() > 1 && summary.utilization) {
        add_paragraph(shown.sections.emplace_back(section{"Efficiency"}),
                      "The job: " + utilization_sentence(*summary.utilization));
    }
    for (auto const& rank : summary.ranks) {
        if (rank.efficiency && rank.utilization) {
            auto& part = shown.sections.emplace_back(
                section{fmt::format("Efficiency of rank {}", rank.rank)});
            add_paragraph(part, fmt::format("Rank {}: {}{}", rank.rank,
                                            utilization_sentence(*rank.utilization),
                                            coverage_sentence(rank)));
            add_table(part, efficiency_table(*rank.efficiency, most_rows));
        }
    }
}

} // namespace runlens::detail
