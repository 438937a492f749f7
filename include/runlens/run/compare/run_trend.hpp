#pragma once

/// @file
/// What following many runs finds: where each figure changed its level, and what changed with it.

#include <runlens/config/diff.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/metrics/metric_config.hpp>
#include <runlens/run/compare/gate.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/record/record_options.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// What is followed, and what the newest run must satisfy.
struct trend_options {
    aggregation aggregate = aggregation::last; ///< Which figure of each metric to follow.
    std::vector<gate> gates{};                 ///< For the newest run, against the level before it.
    record_options reading{};                  ///< For each run. No advice is worked out.
};

/// A kernel, a range or a line that moved with a figure. Its values have the figure's unit.
struct change_part {
    std::string kind{}; ///< `kernel`, `host_range`, `idle` or `line`.
    std::string name{}; ///< A kernel's short name, or such as `model.py:54`.
    double before = 0;  ///< The median of up to five runs before the change.
    double after = 0;   ///< Likewise after it.
};

/// A lasting change in a figure.
struct level_change {
    std::string run{};                ///< The first run at the new level.
    std::string previous_run{};       ///< The last run before it that has the figure.
    double before = 0;                ///< The mean of the old level, less its odd runs.
    double after = 0;                 ///< Likewise for the new level.
    std::optional<double> relative{}; ///< The change over the size of `before`, unless that is 0.
    /// What differs between those two runs: the commit, drivers, devices, and `config.` settings.
    std::vector<config_change> settings{};
    std::vector<change_part> parts{}; ///< Those with a tenth of the change or more, greatest first.
    /// Set if the work differs between those two runs.
    std::optional<workload_change> workload{};
    /// A straight line fits the two levels' runs far better than a step, so `run` is not to blame.
    bool is_drift = false;
};

/// One figure over all the runs.
struct figure_trend {
    std::string name{}; ///< `step_time`, `unprofiled_step_time`, `peak_memory` or a metric's.
    gate_unit unit = gate_unit::absolute; ///< `time` is nanoseconds; `absolute` a metric's own.
    std::vector<std::optional<double>> values{}; ///< One for each of `run_trend::runs`.
    std::vector<std::optional<double>> levels{}; ///< For each value, the mean of its level.
    /// The standard deviation between runs of one level. Unknown with under six runs, and no change
    /// is then looked for.
    std::optional<double> noise{};
    std::vector<level_change> changes{}; ///< Oldest first.
    std::vector<std::string> odd_runs{}; ///< Single runs far from their level, which are no change.
};

/// What `follow_runs` finds.
struct run_trend {
    int schema = schema_version;            ///< The version of the JSON's form.
    std::vector<std::string> runs{};        ///< The runs' names, oldest first.
    std::vector<std::string> unread_runs{}; ///< Those of `runs` that could not be read.
    std::vector<figure_trend> figures{};    ///< Times, then memory, and then metrics by name.
    std::vector<gate_result> gates{};       ///< One for each of `trend_options::gates`.
    std::vector<diagnostic> diagnostics{};  ///< Why runs could not be read, or only in part.
};

} // namespace runlens
