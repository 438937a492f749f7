#pragma once

// The tables of time that a trace's summary and a run's record both have.

#include <runlens/analysis/time_parts.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/report/detail/cells.hpp>
#include <runlens/report/presentation.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

struct shown_part {
    char const* name;
    char const* column; ///< A narrower title.
    nanoseconds time_parts::*time;
};

/// In the order of a bar's shares.
inline constexpr std::array<shown_part, 4> shown_parts{
    {{"compute", "compute", &time_parts::compute_ns},
     {"exposed communication", "exposed\ncomm", &time_parts::exposed_communication_ns},
     {"exposed memory", "exposed\nmemory", &time_parts::exposed_memory_ns},
     {"idle", "idle", &time_parts::idle_ns}}};

inline nanoseconds sum_of(time_parts const& parts) {
    return saturating_add(saturating_add(parts.compute_ns, parts.idle_ns),
                          saturating_add(parts.exposed_communication_ns, parts.exposed_memory_ns));
}

/// A row that divides some time into its parts, with cells before and after those.
struct divided_row {
    cells before{};
    std::optional<time_parts> parts{};
    nanoseconds whole = 0;
    cells after{};
};

/// Each part as a share, and a bar of them in the last column.
inline section_table divided_table(std::vector<section_column> columns,
                                   std::vector<section_column> const& after,
                                   std::vector<divided_row> const& rows) {
    for (std::size_t i = 0; i < shown_parts.size(); ++i) {
        columns.push_back({.title = shown_parts.at(i).column, .part = i});
    }
    columns.insert(columns.end(), after.begin(), after.end());
    columns.push_back(bar_column());
    return table_of(std::move(columns), rows, [](divided_row const& row) {
        auto line = row.before;
        std::vector<double> shares;
        for (auto const& part : shown_parts) {
            auto const share = row.parts ? ratio(*row.parts.*part.time, row.whole) : std::nullopt;
            line.push_back(percent_cell(share));
            shares.push_back(share.value_or(0));
        }
        line.insert(line.end(), row.after.begin(), row.after.end());
        line.push_back(row.parts ? bar_cell(std::move(shares)) : section_cell{unknown_figure});
        return line;
    });
}

struct shared_time {
    std::string name;
    double share;
    nanoseconds total;
    std::int64_t count;
};

/// For kinds of device work, such as categories.
inline section_table shares_table(char const* kind, std::vector<shared_time> const& rows) {
    return table_of({{"share"}, {"total"}, {"count"}, words_column(kind), bar_column()}, rows,
                    [](shared_time const& row) {
                        return cells{percent_cell(row.share),
                                     duration_cell(row.total),
                                     count_cell(row.count),
                                     {row.name},
                                     bar_cell({row.share})};
                    });
}

/// Own time by the name of a phase or a range.
using host_times = std::map<std::string, nanoseconds>;

inline void add_phases(host_times& times, std::vector<host_phase_time> const& phases) {
    for (auto const& row : phases) {
        auto& total = times[name_of_choice(row.phase)];
        total = saturating_add(total, row.total_ns);
    }
}

/// The heading of a column of times, and the count that they are divided by.
struct time_divisor {
    char const* heading;
    std::int64_t count;
};

/// Greatest first; no rows if there is no time.
inline section_table host_table(host_times const& times, time_divisor per, char const* kind,
                                std::size_t most_rows) {
    std::vector<std::pair<std::string, nanoseconds>> rows{times.begin(), times.end()};
    std::ranges::stable_sort(rows, std::greater{}, [](auto const& row) { return row.second; });
    nanoseconds total = 0;
    for (auto const& [name, time] : rows) {
        total = saturating_add(total, time);
    }
    auto const cells_of = [&](auto const& row) {
        auto const share = ratio(row.second, total);
        return cells{percent_cell(share),
                     duration_cell(ratio(row.second, per.count).value_or(0)),
                     {row.first},
                     bar_cell({share.value_or(0)})};
    };
    return table_of({{"share"}, {per.heading}, name_column(kind, 50), bar_column()}, rows, cells_of,
                    total == 0 ? 0 : most_rows);
}

/// For a job with no device events. The phases are shown only if some range tells its phase.
inline void add_host_sections(presentation& shown, host_times const& phases,
                              host_times const& ranges, time_divisor per, std::size_t most_rows) {
    if (phases.size() > phases.count("other")) {
        shown.sections.push_back(
            section_of("Host phases", host_table(phases, per, "phase", all_rows)));
    }
    shown.sections.push_back(section_of(
        "Host ranges", host_table(ranges, per, "range, less those inside it", most_rows)));
}

} // namespace runlens::detail
