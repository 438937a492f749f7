#pragma once

// The little that a trend keeps of each run, so that thousands fit in memory.

#include <runlens/analysis/detail/start_up_steps.hpp>
#include <runlens/run/compare/detail/diff_memory.hpp>
#include <runlens/run/compare/detail/diff_setup.hpp>
#include <runlens/run/compare/detail/diff_times.hpp>

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// Orders times before memory, and that before metrics.
struct figure_key {
    int order = 0;
    std::string name{};
    gate_unit unit = gate_unit::absolute;

    friend auto operator<=>(figure_key const&, figure_key const&) = default;
};

/// By kind and name.
using part_values = std::map<std::pair<std::string, std::string>, double>;

struct run_point {
    std::map<figure_key, double> figures{};
    std::map<gate_unit, part_values> parts{}; ///< What the times and the memory are made of.
    boost::json::value settings{};
    step_workload workload{};
    std::optional<std::string> flaw{}; ///< Why its figures may look better than the run was.
};

inline part_values parts_of_step(run_profile const& profile) {
    constexpr std::size_t most_rows = 60;
    part_values parts;
    for (auto const& [kind, table] :
         {std::pair{"kernel", &run_profile::kernels}, {"host_range", &run_profile::host_ranges}}) {
        auto const& rows = profile.*table;
        for (std::size_t i = 0; i < std::min(rows.size(), most_rows); ++i) {
            parts[{kind, rows[i].short_name.value_or(rows[i].name)}] +=
                ratio(rows[i].in_steps_ns, units_of(profile, table, time_basis::step)).value_or(0);
        }
    }
    for (auto const& row : profile.idle) {
        parts[{"idle",
               row.name.empty() ? std::string{enum_name(row.cause).value_or("")} : row.name}] +=
            ratio(row.idle_ns, profile.device_steps).value_or(0);
    }
    return parts;
}

inline void add_times(run_point& point, run_profile const& profile) {
    auto const whole = whole_steps(profile);
    if (!whole.steps.empty()) {
        auto const steady = without_first(whole, count_start_up_steps(times_of(whole)));
        point.figures[{0, "step_time", gate_unit::time}] =
            static_cast<double>(mean_of(steady).time_ns);
        point.parts[gate_unit::time] = parts_of_step(profile);
    }
    if (profile.unprofiled_step_ns) {
        point.figures[{0, "unprofiled_step_time", gate_unit::time}] =
            static_cast<double>(*profile.unprofiled_step_ns);
    }
    point.flaw = profile.has_cut_file ? "a trace has lost its end" : profile.left_out;
}

inline run_point point_of(run_record const& run, aggregation how) {
    run_point point{.settings = setup_of(run).value()};
    auto& settings = point.settings.get_object();
    settings.erase("straggler_rank"); // An outcome, and no setting.
    if (run.config) {
        settings["config"] = *run.config;
    }
    if (run.profile) {
        add_times(point, *run.profile);
        point.workload = run.profile->workload;
    }
    if (auto const peak = peak_memory_of(run)) {
        point.figures[{1, "peak_memory", gate_unit::bytes}] = static_cast<double>(*peak);
    }
    if (run.memory) {
        for (auto const& holder : run.memory->devices.at(0).holders) {
            point.parts[gate_unit::bytes][{"line", line_held_by(holder)}] +=
                static_cast<double>(holder.bytes);
        }
        point.flaw = has_run_out(*run.memory) ? "memory ran out" : point.flaw;
    }
    if (run.hang && run.hang->verdict == hang_verdict::hung) {
        point.flaw = "the job hung";
    }
    for (auto const& metric : run.metrics) {
        constexpr double greatest = 1e150; // The square of this is finite.
        if (auto const value = figure_of(&metric, how); value && std::abs(*value) < greatest) {
            point.figures[{2, metric.name}] = *value;
        }
        point.flaw = point.flaw ? point.flaw : metric.left_out;
    }
    return point;
}

} // namespace runlens::detail
