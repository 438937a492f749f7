#pragma once

// A record's steps, rank by rank: the columns of their parts, and the heat maps of waiting.

#include <runlens/format/to_value.hpp>
#include <runlens/report/detail/time_tables.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>
#include <runlens/run/record/run_profile.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The steps in the groups that the ranks' cells stand for.
struct step_groups {
    std::vector<std::span<run_step const>> steps{};
    std::vector<std::string> labels{};
    /// Times are given in this unit, which leaves the longest six digits and keeps a page small.
    nanoseconds unit = 1;

    [[nodiscard]] chart chart_of(char const* kind, boost::json::array rows) const {
        return {kind, {{"labels", to_value(labels)}, {"unit_ns", unit}, {"rows", std::move(rows)}}};
    }
};

inline step_groups group_steps(run_profile const& profile) {
    constexpr nanoseconds six_digits = 1'000'000;
    step_groups groups;
    std::set<std::int64_t> numbers;
    for (auto const& step : profile.steps) {
        numbers.insert(step.step);
        while (step.time_ns / groups.unit >= six_digits) {
            groups.unit *= 10;
        }
    }
    auto const name = [&](run_step const& step) {
        return numbers.size() < profile.steps.size()
                   ? fmt::format("{} of capture {}", step.step, step.capture)
                   : std::to_string(step.step);
    };
    auto const width = static_cast<std::size_t>(std::max<std::int64_t>(profile.steps_per_cell, 1));
    for (std::span rest{profile.steps}; !rest.empty();) {
        auto const group = groups.steps.emplace_back(rest.first(std::min(width, rest.size())));
        groups.labels.push_back(width == 1
                                    ? "step " + name(group.front())
                                    : "steps " + name(group.front()) + "–" + name(group.back()));
        rest = rest.subspan(group.size());
    }
    return groups;
}

/// A record made by hand may leave the step time at 0.
inline nanoseconds time_of(step_cell const& cell) {
    return cell.time_ns != 0 ? cell.time_ns : cell.host_ns;
}

inline nanoseconds not_computing_in(step_cell const& cell) {
    return saturating_add(time_of(cell), -std::max<nanoseconds>(cell.compute_ns, 0));
}

inline nanoseconds idle_in(step_cell const& cell) {
    auto const exposed = saturating_add(cell.exposed_communication_ns, cell.exposed_memory_ns);
    return saturating_add(not_computing_in(cell), -std::max<nanoseconds>(exposed, 0));
}

/// The time, and then the parts before the idle one, if they are known.
inline boost::json::array column_of(nanoseconds time, std::optional<time_parts> const& parts,
                                    nanoseconds unit) {
    return parts ? boost::json::array{time / unit, parts->compute_ns / unit,
                                      parts->exposed_communication_ns / unit,
                                      parts->exposed_memory_ns / unit}
                 : boost::json::array{boost::json::value(time / unit)};
}

/// `value_of(cell)` for each group, or null where the rank has no cell.
template <class ValueOf>
boost::json::array for_each_cell(rank_profile const& rank, step_groups const& groups,
                                 ValueOf value_of) {
    boost::json::array values(groups.steps.size());
    for (std::size_t i = 0; i < std::min(values.size(), rank.cells.size()); ++i) {
        if (auto const& cell = rank.cells[i]) {
            values[i] = value_of(*cell);
        }
    }
    return values;
}

inline std::string rank_label(rank_profile const& rank) {
    return fmt::format("rank {}", rank.rank);
}

/// The reader chooses the whole job or one rank.
inline chart step_columns(run_profile const& profile, step_groups const& groups) {
    boost::json::array whole_job;
    for (auto const group : groups.steps) {
        auto const mean = mean_of(step_choice{.steps = {group.begin(), group.end()}});
        whole_job.push_back(column_of(mean.time_ns, mean.parts, groups.unit));
    }
    boost::json::array rows;
    rows.push_back(boost::json::object{{"label", "all ranks"}, {"values", std::move(whole_job)}});
    for (auto const& rank :
         std::span{profile.ranks}.first(profile.ranks.size() > 1 ? profile.ranks.size() : 0)) {
        auto values = for_each_cell(rank, groups, [&](step_cell const& cell) {
            time_parts const parts{cell.compute_ns, cell.exposed_communication_ns,
                                   cell.exposed_memory_ns};
            return column_of(time_of(cell), rank.parts ? std::optional{parts} : std::nullopt,
                             groups.unit);
        });
        rows.push_back(
            boost::json::object{{"label", rank_label(rank)}, {"values", std::move(values)}});
    }
    return groups.chart_of("columns", std::move(rows));
}

struct kind_of_waiting {
    char const* label;
    char const* explanation;
    bool needs_devices;
    std::optional<nanoseconds> (*time_in)(step_cell const&);
};

inline constexpr std::array<kind_of_waiting, 3> kinds_of_waiting{
    {{"in collectives, for other ranks",
      "Time in collectives beyond the quickest member's. The rank that others wait for is the one "
      "that waits least.",
      false, [](step_cell const& cell) { return cell.collective_wait_ns; }},
     {"not computing", "Time in each step with no computation on the device.", true,
      [](step_cell const& cell) { return std::optional{not_computing_in(cell)}; }},
     {"idle", "Time in each step with nothing on the device.", true,
      [](step_cell const& cell) { return std::optional{idle_in(cell)}; }}}};

/// A heat map for each kind of waiting that is known anywhere.
inline section waiting_section(run_profile const& profile, step_groups const& groups) {
    section part{"Waiting"};
    if (profile.ranks.size() < 2) {
        return part;
    }
    boost::json::array maps;
    for (auto const& kind : kinds_of_waiting) {
        bool is_known = false;
        boost::json::array values;
        for (auto const& rank : profile.ranks) {
            values.push_back(for_each_cell(rank, groups, [&](step_cell const& cell) {
                auto const time =
                    kind.needs_devices && !rank.parts ? std::nullopt : kind.time_in(cell);
                is_known = is_known || time;
                return time ? boost::json::value(*time / groups.unit) : boost::json::value();
            }));
        }
        if (is_known) {
            maps.push_back(boost::json::object{
                {"label", kind.label}, {"note", kind.explanation}, {"values", std::move(values)}});
        }
    }
    if (!maps.empty()) {
        auto picture = groups.chart_of("heat_maps", std::move(maps));
        auto& ranks = picture.data["ranks"].emplace_array();
        for (auto const& rank : profile.ranks) {
            ranks.emplace_back(rank_label(rank));
        }
        part.blocks.emplace_back(std::move(picture));
    }
    return part;
}

} // namespace runlens::detail
