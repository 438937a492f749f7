#pragma once

// The way from each older schema of a stored record to the present one.

#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace runlens::detail {

inline bool skips_steps(run_profile const& profile) {
    return std::ranges::adjacent_find(profile.steps, [](run_step const& one, run_step const& next) {
               return next.capture == one.capture && next.step != saturating_add(one.step, 1);
           }) != profile.steps.end();
}

/// Schema 1 took a step's time to be its host range.
inline void migrate_from_schema_1(run_profile& profile) {
    profile.steps_are_host_ranges = true;
    for (auto& step : profile.steps) {
        step.host_ns = step.time_ns;
    }
}

/// Schema 2 left the time between two steps out of both, and kept only its mean. That is given to
/// each later step, as idle time, unless it takes in steps that the profiler skipped.
inline void migrate_from_schema_2(run_profile& profile) {
    auto const between = profile.between_steps_ns.value_or(0);
    if (between == 0 || std::ranges::any_of(profile.steps, [](run_step const& step) {
            return step.phase.has_value();
        })) {
        return;
    }
    profile.step_times_are_estimated = true;
    if (skips_steps(profile)) {
        return;
    }
    auto const width = static_cast<std::size_t>(profile.steps_per_cell);
    std::vector<nanoseconds> by_cell((profile.steps.size() + width - 1) / width);
    for (std::size_t i = 1; i < profile.steps.size(); ++i) {
        auto& step = profile.steps[i];
        if (step.capture != profile.steps[i - 1].capture) {
            continue;
        }
        step.time_ns = saturating_add(step.time_ns, between);
        if (step.parts) {
            step.parts->idle_ns = saturating_add(step.parts->idle_ns, between);
        }
        auto const steps_in_cell = std::min(width, profile.steps.size() - i / width * width);
        by_cell[i / width] += between / static_cast<std::int64_t>(steps_in_cell);
    }
    for (auto& rank : profile.ranks) {
        for (std::size_t i = 0; i < std::min(rank.cells.size(), by_cell.size()); ++i) {
            if (auto& cell = rank.cells[i]) {
                cell->time_ns = saturating_add(cell->time_ns, by_cell[i]);
            }
        }
    }
}

/// The record must be sound.
inline void migrate(run_record& record) {
    if (record.profile && record.schema == 1) {
        migrate_from_schema_1(*record.profile);
    } else if (record.profile && record.schema == 2) {
        migrate_from_schema_2(*record.profile);
    }
    if (record.profile && record.schema < 3) { // Only a caveat said so.
        record.profile->has_cut_file =
            std::ranges::any_of(record.profile->caveats, [](auto const& text) {
                return text.starts_with("A file is cut short");
            });
    }
    record.schema = record_schema;
}

} // namespace runlens::detail
