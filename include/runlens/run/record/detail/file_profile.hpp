#pragma once

// What a run record takes from each trace, besides its summary.

#include <runlens/analysis/copies.hpp>
#include <runlens/analysis/detail/host_ranges.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/idle_ledger.hpp>
#include <runlens/analysis/timeline.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/run/record/detail/step_workload.hpp>
#include <runlens/run/record/run_profile.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A table keeps no more figures by step than this, which is about 150 kB of JSON.
inline constexpr std::size_t most_step_figures = 20'000;

/// Here a row's `by_step_ns` is summed over devices, and follows `file_profile::step_numbers`.
using work_table = std::vector<work_total>;

struct file_profile {
    std::vector<std::int64_t> step_numbers{};
    work_table kernels{};
    work_table operators{};
    work_table categories{};
    work_table host_ranges{}; ///< Only without device events, as are the phases.
    std::map<training_phase, nanoseconds> host_phases{};
    std::vector<idle_entry> idle{};
    std::vector<memory_peak> memory{};
    timeline_sketch timeline{};
    std::int64_t lost_launches_in_steps = 0;
    step_workload workload{};
};

inline void add_call(work_total& total, nanoseconds time, bool is_in_steps) {
    ++total.calls;
    total.total_ns = saturating_add(total.total_ns, time);
    total.calls_in_steps += is_in_steps ? 1 : 0;
    total.in_steps_ns = saturating_add(total.in_steps_ns, is_in_steps ? time : 0);
}

/// The rows of a table, found by the address of a name that is stored once.
struct work_rows {
    work_table table{};
    boost::unordered_flat_map<std::pair<void const*, std::size_t>, std::size_t> places{};

    work_total& operator[](std::string_view name) {
        auto const [entry, is_new] = places.try_emplace({name.data(), name.size()}, table.size());
        return is_new ? table.emplace_back(work_total{std::string{name}}) : table[entry->second];
    }
};

/// `name_of` gives the name that a device event counts towards. With no launch records at all, no
/// event has a step, and all are taken to lie in the steps.
template <class NameOf>
work_rows tally_device_work(interpreted_trace const& facts, NameOf name_of) {
    bool const takes_all =
        !facts.steps.ranges().empty() &&
        count_without_launch(facts.source) == std::ssize(facts.source.device_events);
    work_rows rows;
    for (auto const& work : facts.events) {
        add_call(rows[name_of(work)], facts.counted_time(work.row),
                 takes_all || is_whole(facts.step_of(work)));
    }
    return rows;
}

/// A gate on a row learns its noise from its time in each step, which the greatest rows keep.
template <class NameOf>
work_rows tally_by_step(interpreted_trace const& facts, NameOf name_of) {
    auto rows = tally_device_work(facts, name_of);
    auto const steps = facts.steps.ranges().size();
    std::vector<work_total*> greatest;
    for (auto& row : rows.table) {
        greatest.push_back(&row);
    }
    std::ranges::stable_sort(greatest, std::greater{}, &work_total::total_ns);
    greatest.resize(std::min(greatest.size(), most_step_figures / std::max<std::size_t>(steps, 1)));
    for (auto* const row : greatest) {
        row->by_step_ns.resize(steps);
    }
    for (auto const& work : facts.events) {
        auto& times = rows[name_of(work)].by_step_ns;
        if (auto const* const step = times.empty() ? nullptr : facts.step_of(work)) {
            auto& time = times[facts.steps.place_of(*step)];
            time = saturating_add(time, facts.counted_time(work.row));
        }
    }
    return rows;
}

inline work_table tally_kernels(interpreted_trace const& facts) {
    auto const name_of = [&](device_event const& work) { return name_at(facts.source, work.row); };
    auto rows = tally_by_step(facts, name_of);
    for (auto const& work : facts.events) {
        rows[name_of(work)].type = facts.type_of(work.row);
    }
    return std::move(rows.table);
}

/// An operator's calls are its ranges. The events of no operator stand for their own.
inline work_table tally_operators(interpreted_trace const& facts) {
    auto rows =
        tally_by_step(facts, [&](auto const& work) { return facts.operator_name_of(work); });
    work_rows ranges;
    for (auto const row : facts.tree().preorder) {
        if (facts.tree().operators[row] == row && facts.in_scope(row)) {
            add_call(ranges[name_at(facts.source, row)], 0, starts_in_whole_step(facts, row));
        }
    }
    for (auto const& [name, place] : ranges.places) {
        if (auto const found = rows.places.find(name); found != rows.places.end()) {
            auto& row = rows.table[found->second];
            row.calls = ranges.table[place].calls;
            row.calls_in_steps = row.calls_in_steps > 0 ? ranges.table[place].calls_in_steps : 0;
        }
    }
    return std::move(rows.table);
}

inline void tally_host_time(interpreted_trace const& facts, file_profile& profile) {
    work_rows rows;
    for (auto const& range : count_host_ranges(facts)) {
        bool const is_in_steps = starts_in_whole_step(facts, range.row);
        add_call(rows[range.name], range.own, is_in_steps);
        if (is_in_steps || facts.steps.ranges().empty()) {
            auto& time = profile.host_phases[range.phase];
            time = saturating_add(time, range.own);
        }
    }
    profile.host_ranges = std::move(rows.table);
}

inline file_profile profile_file(trace_context const& context) {
    auto const& facts = context.interpreted();
    auto const category_name = [&](device_event const& work) {
        return enum_name(facts.category_of(work)).value_or("");
    };
    file_profile profile{.kernels = tally_kernels(facts),
                         .operators = tally_operators(facts),
                         .categories = tally_device_work(facts, category_name).table,
                         .idle = idle_ledger(context),
                         .memory = peak_memory(context),
                         .timeline = sketch_timeline(context),
                         .lost_launches_in_steps =
                             std::ranges::count_if(facts.lost_launches, [&](event_row launch) {
                                 return starts_in_whole_step(facts, launch);
                             })};
    profile.workload = {steady_shapes(facts), count_backward_passes(facts)};
    for (auto const& step : facts.steps.ranges()) {
        profile.step_numbers.push_back(step.number);
    }
    if (facts.source.device_events.empty()) {
        tally_host_time(facts, profile);
    }
    return profile;
}

} // namespace runlens::detail
