#pragma once

// Which figure a gate's name stands for.

#include <runlens/core/detail/suggest.hpp>
#include <runlens/run/compare/detail/diff_memory.hpp>
#include <runlens/run/compare/detail/metric_figures.hpp>
#include <runlens/run/compare/detail/trace_figures.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct compared_runs {
    run_record const& before;
    run_record const& after;
    std::optional<compared_traces> traces; ///< If both runs have them.
};

inline bool names_part_of_a_step(std::string_view name) {
    return name == "step_time" ||
           std::ranges::any_of(named_parts, [&](auto const& part) { return name == part.first; });
}

inline std::optional<serving_phase> phase_named(std::string_view name) {
    for (auto const& [phase, word] : enumerators<serving_phase>) {
        if (name == time_name_of(phase)) {
            return phase;
        }
    }
    return std::nullopt;
}

inline bool names_trace_figure(std::string_view name) {
    return names_part_of_a_step(name) || name == "peak_memory" || phase_named(name) ||
           starts_with_any_of(name, {"kernel:", "operator:"});
}

/// `name` must pass `names_trace_figure`.
inline gated_figure trace_figure(std::string_view name, compared_traces const& traces,
                                 bool ignore_noise) {
    if (auto const phase = phase_named(name)) {
        auto const before = steps_of_phase(traces.before, *phase);
        auto const after = steps_of_phase(traces.after, *phase);
        return before.steps.empty() || after.steps.empty()
                   ? obstructed(gate_words::needs_phase)
                   : figure_between(series_of(before), series_of(after));
    }
    if (phases_differ(traces.before, traces.after)) {
        return obstructed(gate_words::phases_differ);
    }
    if (auto const colon = name.find(':'); colon != std::string_view::npos) {
        auto const noun = name.substr(0, colon);
        return work_figure(noun, trim(name.substr(colon + 1)), traces,
                           noun == "kernel" ? &run_profile::kernels : &run_profile::operators,
                           ignore_noise);
    }
    auto const* const part = std::find_if(named_parts.begin(), named_parts.end(),
                                          [&](auto const& entry) { return name == entry.first; });
    return step_figure(traces, part == named_parts.end() ? nullptr : part->second);
}

inline std::string nearest_names(std::string_view name, compared_runs const& runs) {
    std::vector<std::string_view> names{"step_time", "peak_memory"};
    for (auto const& part : named_parts) {
        names.emplace_back(part.first);
    }
    std::set<std::string_view> prefixed;
    for (auto const* const run : {&runs.before, &runs.after}) {
        for (auto const& metric : run->metrics) {
            names.emplace_back(metric.name);
            if (metric.name.ends_with('/' + std::string{name})) {
                prefixed.insert(metric.name);
            }
        }
    }
    return prefixed.empty() ? did_you_mean(name, names) : gate_words::with_a_prefix(prefixed);
}

/// What reading left out of a figure, in either run, lets its gate fail but not pass.
inline gated_figure with_left_out(gated_figure figure, std::optional<std::string> const& before,
                                  std::optional<std::string> const& after) {
    if (figure.doubt.empty() && after) {
        figure.doubt = gate_words::left_out("second", *after);
    } else if (figure.doubt.empty() && before) {
        figure.doubt = gate_words::left_out("first", *before);
    }
    return figure;
}

inline std::optional<std::string> left_out_of(std::string_view metric, run_record const& run) {
    auto const* const found = metric_named(run, metric);
    return found == nullptr ? std::nullopt : found->left_out;
}

/// The step time and its parts win over a metric of the same name, where the traces have them. Any
/// other name is a metric's first.
inline gated_figure find_figure(std::string const& name, compared_runs const& runs,
                                diff_options const& options) {
    bool const read_alike =
        runs.traces && config{runs.traces->before.reading} == config{runs.traces->after.reading};
    bool const is_traced =
        read_alike && have_steps(runs.traces->steps) && names_part_of_a_step(name);
    if (auto const metric = metric_figure(name, runs.before, runs.after, options.aggregate);
        metric && !is_traced) {
        return with_left_out(*metric, left_out_of(name, runs.before),
                             left_out_of(name, runs.after));
    }
    bool const have_snapshots = runs.before.memory && runs.after.memory;
    if (name.starts_with("memory:") || (name == "peak_memory" && have_snapshots)) {
        auto const figure = memory_figure(name, runs.before, runs.after);
        return have_snapshots ? with_left_out(figure, runs.before.memory->left_out,
                                              runs.after.memory->left_out)
                              : figure;
    }
    if (name == "unprofiled_step_time") {
        return obstructed(gate_words::needs_history);
    }
    if (!names_trace_figure(name)) {
        return obstructed(gate_words::no_such_figure + nearest_names(name, runs));
    }
    if (!runs.traces) {
        return obstructed(name == "peak_memory" ? gate_words::needs_allocations
                                                : gate_words::needs_steps);
    }
    if (!read_alike) {
        return obstructed(gate_words::read_differently);
    }
    auto const figure = name == "peak_memory"
                            ? memory_figure(name, runs.before, runs.after)
                            : trace_figure(name, *runs.traces, options.ignore_noise);
    return with_left_out(with_what_traces_lack(figure, *runs.traces), runs.traces->before.left_out,
                         runs.traces->after.left_out);
}

} // namespace runlens::detail
