#pragma once

// The host's time by phase and by range, for a job with no device events.

#include <runlens/analysis/training_phase.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/detail/align_columns.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/report/text/detail/text_parts.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Own time by the name of a phase or a range.
using host_times = std::map<std::string, nanoseconds>;

inline void add_phases(host_times& times, std::vector<host_phase_time> const& phases) {
    for (auto const& row : phases) {
        auto& total = times[std::string{enum_name(row.phase).value_or("")}];
        total = saturating_add(total, row.total_ns);
    }
}

/// The greatest few with their shares, each time divided by `count`. Nothing if there are none.
inline std::string host_times_text(host_times const& times, text_row heading, std::int64_t count,
                                   std::size_t most_rows) {
    constexpr std::size_t longest_name = 50;
    constexpr long bar_width = 28;
    std::vector<std::pair<std::string, nanoseconds>> rows{times.begin(), times.end()};
    std::ranges::stable_sort(rows, std::greater{}, [](auto const& row) { return row.second; });
    nanoseconds total = 0;
    for (auto const& [name, time] : rows) {
        total = saturating_add(total, time);
    }
    std::vector<text_row> lines{std::move(heading)};
    for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
        auto const share = ratio(rows[i].second, total);
        lines.push_back(
            {format_percent(share), format_duration(ratio(rows[i].second, count).value_or(0)),
             fit(rows[i].first, longest_name), stacked_bar({{"█", share.value_or(0)}}, bar_width)});
    }
    if (rows.size() > most_rows) {
        lines.push_back({"", "", fmt::format("({} more)", rows.size() - most_rows)});
    }
    return total == 0 ? "" : '\n' + align_columns(lines, ">><<");
}

/// The phases are shown only if some range tells its phase.
inline std::string host_text(host_times const& phases, host_times const& ranges,
                             std::string const& time_heading, std::int64_t count,
                             std::size_t most_rows) {
    bool const has_phases = phases.size() > phases.count("other");
    return (has_phases
                ? host_times_text(phases, {"share", time_heading, "phase"}, count, phases.size())
                : "") +
           host_times_text(ranges, {"share", time_heading, "range, less those inside it"}, count,
                           most_rows);
}

} // namespace runlens::detail
