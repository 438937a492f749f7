#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/phases.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/redacted_string.hpp>
#include <runlens/job/detail/rank_notes.hpp>
#include <runlens/job/selection.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace runlens::detail {

/// `its steps are 5-7, 12`.
inline std::string steps_on_offer(step_index const& steps) {
    constexpr std::size_t most_runs = 8;
    std::set<std::int64_t> numbers;
    for (auto const& step : steps.ranges()) {
        numbers.insert(step.number);
    }
    auto runs = runs_of_numbers(numbers);
    if (runs.size() > most_runs) {
        runs.erase(runs.begin() + most_runs - 1, runs.end() - 1);
        runs.insert(runs.end() - 1, "...");
    }
    return runs.empty() ? "it marks no steps"
                        : fmt::format("its steps are {}", fmt::join(runs, ", "));
}

inline void note_selection(std::vector<diagnostic>& notes, interpreted_trace const& facts) {
    auto const& options = facts.options;
    auto absent = options.scope.steps;
    for (auto const& step : facts.steps.ranges()) {
        absent.erase(step.number);
    }
    if (!absent.empty() && absent.size() == options.scope.steps.size()) {
        notes.push_back(
            {diagnostic_code::nothing_selected,
             fmt::format("there is no step {}; {}", *absent.begin(), steps_on_offer(facts.steps))});
    } else if (!facts.source.device_events.empty() && facts.events.empty()) {
        notes.push_back({diagnostic_code::nothing_selected,
                         "no device event lies in the chosen steps, window and annotation"});
    }
    if (!options.step_marker.empty() && facts.steps.ranges().empty()) {
        notes.push_back({diagnostic_code::nothing_selected,
                         "no step starts with the marker '" + options.step_marker + "'"});
    }
}

RUNLENS_INLINE std::vector<diagnostic> notes_on_selection(trace_context const& context) {
    std::vector<diagnostic> notes;
    note_selection(notes, context.interpreted());
    for (auto& note : notes) {
        note.message = context.source().source + ": " + note.message;
    }
    return notes;
}

inline void note_unknown_phases(std::vector<diagnostic>& notes, rank_summary const& summary) {
    for (auto const& row : summary.phases.value_or(std::vector<phase_time>{})) {
        if (row.phase == training_phase::unknown) {
            notes.push_back({diagnostic_code::phase_unknown,
                             "the trace cannot tell forward from backward for a device event: it "
                             "was launched by a graph or outside any recorded operator, or the "
                             "backward pass is not marked",
                             row.device_events});
        }
    }
}

RUNLENS_INLINE std::vector<diagnostic> notes_on(interpreted_trace const& facts,
                                                rank_summary const& summary, bool has_collectives) {
    std::vector<diagnostic> notes;
    bool const is_meant_to_be_host_only = facts.source.metadata.contains("host_only");
    if (facts.source.device_events.empty() && !has_collectives && !is_meant_to_be_host_only) {
        notes.push_back({diagnostic_code::no_device_events,
                         "no device events; was device activity being recorded?"});
    }
    note_selection(notes, facts);
    note_unknown_phases(notes, summary);
    return notes;
}

} // namespace runlens::detail
