#pragma once

// Compares two runs' peaks of memory, as a whole and by kind and line.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/run/compare/detail/diff_metrics.hpp>
#include <runlens/run/compare/detail/gate_wording.hpp>
#include <runlens/run/compare/detail/gated_figure.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::optional<std::int64_t> traced_peak_of(run_record const& run) {
    return run.profile ? run.profile->peak_memory_bytes : std::nullopt;
}

/// By the snapshots, else by the traces.
inline std::optional<std::int64_t> peak_memory_of(run_record const& run) {
    return run.memory ? run.memory->devices.at(0).peak_allocated_bytes : traced_peak_of(run);
}

/// A snapshot counts requests and a trace rounded blocks, so both peaks come from one sort.
inline std::optional<std::pair<double, double>> comparable_peaks(run_record const& before,
                                                                 run_record const& after) {
    auto const peak_of = before.memory && after.memory ? peak_memory_of : traced_peak_of;
    auto const first = peak_of(before);
    auto const second = peak_of(after);
    if (!first || !second) {
        return std::nullopt;
    }
    return std::pair{static_cast<double>(*first), static_cast<double>(*second)};
}

inline std::string kind_held_by(memory_holder const& holder) {
    return std::string{enum_name(holder.kind).value_or("")};
}

/// Two checkouts have other folders.
inline std::string line_held_by(memory_holder const& holder) {
    auto const& where = holder.where;
    return where.file ? fmt::format("{}:{}", base_name(*where.file), where.line.value_or(0))
                      : "(no line)";
}

/// All that either peak has, greatest change first.
inline std::vector<holding_change> compare_holdings(run_memory const& before,
                                                    run_memory const& after,
                                                    std::string (*name_of)(memory_holder const&)) {
    std::map<std::string, holding_change> by_name;
    for (auto const& holder : before.devices.at(0).holders) {
        by_name[name_of(holder)].before_bytes += holder.bytes;
    }
    for (auto const& holder : after.devices.at(0).holders) {
        by_name[name_of(holder)].after_bytes += holder.bytes;
    }
    std::vector<holding_change> rows;
    for (auto const& [name, row] : by_name) {
        rows.push_back(
            {name, row.before_bytes, row.after_bytes, row.after_bytes - row.before_bytes});
    }
    std::ranges::stable_sort(rows, std::greater{},
                             [](auto const& row) { return std::abs(row.change_bytes); });
    return rows;
}

inline void diff_memory(run_diff& result, run_record const& before, run_record const& after) {
    if (auto const peaks = comparable_peaks(before, after)) {
        recorded_metric const a{"peak_memory", peaks->first};
        recorded_metric const b{"peak_memory", peaks->second};
        auto& row = result.peak_memory.emplace(compare_metric(&a, &b, aggregation::last));
        if (row.change == 0) {
            row.direction = metric_direction::unchanged;
            row.is_better.reset();
        }
    }
    if (before.memory && after.memory) {
        result.memory_kinds = compare_holdings(*before.memory, *after.memory, kind_held_by);
        result.memory_lines = compare_holdings(*before.memory, *after.memory, line_held_by);
        for (auto* const rows : {&result.memory_kinds, &result.memory_lines}) {
            std::erase_if(*rows, [](auto const& row) { return row.change_bytes == 0; });
        }
    }
}

inline gated_figure bytes_figure(double before, double after) {
    return {.unit = gate_unit::bytes, .measured = {before, after - before}, .has_steps = false};
}

/// `what` is a kind, a line such as `model.py:54`, or a file for all its lines.
inline gated_figure holding_figure(std::string_view what, run_memory const& before,
                                   run_memory const& after) {
    bool const is_kind = enum_from_name<memory_kind>(what).has_value();
    auto const& first = before.devices.at(0);
    auto const& second = after.devices.at(0);
    if (!first.has_stacks || !second.has_stacks) {
        return obstructed(gate_words::needs_stacks);
    }
    double earlier = 0;
    double later = 0;
    for (auto const& row : compare_holdings(before, after, is_kind ? kind_held_by : line_held_by)) {
        if (row.name == what || row.name.starts_with(std::string{what} + ':')) {
            earlier += static_cast<double>(row.before_bytes);
            later += static_cast<double>(row.after_bytes);
        }
    }
    // The line may only have moved, or the peak may have moved to another phase.
    return later == 0 ? obstructed(gate_words::holds_nothing(what)) : bytes_figure(earlier, later);
}

inline bool has_run_out(run_memory const& memory) {
    auto const& failure = gravest_device(memory.devices).failure;
    return failure && !failure->went_on;
}

/// For `peak_memory` and `memory:WHAT`. A run that died never reached its peak.
inline gated_figure memory_figure(std::string_view name, run_record const& before,
                                  run_record const& after) {
    auto const peaks = comparable_peaks(before, after);
    bool const have_snapshots = before.memory && after.memory;
    if (!peaks || (!have_snapshots && name != "peak_memory")) {
        return obstructed(name == "peak_memory" ? gate_words::needs_allocations
                                                : gate_words::needs_snapshots);
    }
    auto figure = name == "peak_memory" ? bytes_figure(peaks->first, peaks->second)
                                        : holding_figure(trim(name.substr(name.find(':') + 1)),
                                                         *before.memory, *after.memory);
    if (after.memory && has_run_out(*after.memory)) {
        figure.doubt = gate_words::ran_out;
    } else if (have_snapshots && after.memory->device_count < before.memory->device_count) {
        figure.doubt = gate_words::lost_snapshots;
    } else if (have_snapshots && after.memory->devices.at(0).steps == 0 &&
               before.memory->devices.at(0).steps > 0) {
        figure.doubt = gate_words::no_step_in_snapshot;
    }
    return figure;
}

} // namespace runlens::detail
