#pragma once

// Reduces one trace to what a summary keeps of it, so that its events can be freed.

#include <runlens/analysis/detail/collective_log.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/listed_devices.hpp>

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A file lists every device of its machine.
inline std::vector<device_info> hardware_in_use(trace const& source,
                                                std::vector<device_breakdown> const& devices) {
    auto hardware = listed_devices(source);
    std::erase_if(hardware, [&](device_info const& listed) {
        return std::none_of(devices.begin(), devices.end(),
                            [&](auto const& used) { return used.device == listed.id; });
    });
    return hardware;
}

inline void fill_views(rank_summary& summary, trace_context const& context,
                       std::set<trace_view> const& views) {
    using view = trace_view;
    std::optional<call_tree> built;
    auto const tree = [&]() -> call_tree const& {
        return built ? *built : built.emplace(build_call_tree(context));
    };
    auto const fill = [&](view which, auto& field, auto analyse) {
        if (views.contains(which)) {
            field = analyse();
        }
    };
    fill(view::idle, summary.idle, [&] { return idle_ledger(context); });
    fill(view::gaps, summary.gaps, [&] { return longest_gaps(context); });
    fill(view::streams, summary.streams, [&] { return stream_table(context); });
    fill(view::operators, summary.operators,
         [&] { return device_time_by(code_grouping::by_operator, context, tree()); });
    fill(view::shapes, summary.shapes,
         [&] { return device_time_by(code_grouping::by_operator_and_shape, context, tree()); });
    fill(view::annotations, summary.annotations,
         [&] { return device_time_by(code_grouping::by_annotation, context, tree()); });
    fill(view::modules, summary.modules,
         [&] { return device_time_by(code_grouping::by_module, context, tree()); });
    fill(view::phases, summary.phases, [&] { return device_time_by_phase(context, tree()); });
    fill(view::origins, summary.origins, [&] { return kernel_origins(context, tree()); });
    fill(view::launches, summary.launches, [&] { return launch_table(context); });
    fill(view::queues, summary.queues, [&] { return queue_table(context); });
    fill(view::copies, summary.copies, [&] { return copy_table(context); });
    fill(view::memory, summary.memory, [&] { return peak_memory(context); });
    fill(view::sequences, summary.sequences, [&] { return frequent_sequences(context, tree()); });
    fill(view::counters, summary.counters,
         [&] { return hardware_counters(counter_grouping::by_kernel, context, tree()); });
    fill(view::operator_counters, summary.operator_counters,
         [&] { return hardware_counters(counter_grouping::by_operator, context, tree()); });
}

/// Leaves out of the event store what the chosen views do not use.
inline job_options reading_for(summary_options const& options) {
    using view = trace_view;
    auto const any_of = [&](std::initializer_list<view> views) {
        return std::any_of(views.begin(), views.end(),
                           [&](view which) { return options.views.contains(which); });
    };
    auto job = options.job;
    job.read.keep_shapes &= any_of({view::shapes});
    job.read.keep_allocations &= any_of({view::memory});
    job.read.keep_links &=
        any_of({view::operators, view::shapes, view::annotations, view::modules, view::phases,
                view::origins, view::sequences, view::counters, view::operator_counters});
    return job;
}

/// All that is kept of a file.
struct rank_digest {
    rank_summary summary{};
    collective_log log{};
};

/// An empty result must not pass for an idle device, nor a slip in a name for an empty result.
inline void note_empty_parts(trace& source, rank_digest const& digest,
                             analysis_options const& options) {
    auto const& summary = digest.summary;
    auto const note = [&](char const* code, std::string const& message) {
        source.diagnostics.push_back({code, source.source + ": " + message});
    };
    if (source.device_events.empty() && digest.log.series.empty()) {
        note("no_device_events", "no device events; was device activity being recorded?");
    } else if (!source.device_events.empty() && summary.devices.empty()) {
        note("nothing_selected", "no device event lies in the chosen steps, window and annotation");
    }
    if (!options.step_marker.empty() && summary.steps.empty()) {
        note("nothing_selected", "no step starts with the marker '" + options.step_marker + "'");
    }
}

inline rank_summary summarize_rank(trace_context const& context, summary_options const& options) {
    auto const& source = context.indices().source;
    auto const* const simulated = source.metadata.if_contains("simulated");
    auto steps = summarize_steps(context);
    rank_summary summary{
        .rank = source.rank.value_or(0),
        .rank_from = source.rank ? rank_origin::distributed_info : rank_origin::order,
        .file = source.source,
        .simulated = simulated != nullptr && *simulated == true,
        .coverage = measure_coverage(source),
        .devices = break_down(context),
        .kernels = kernel_table(context),
        .steps = std::move(steps.steps),
        .median_step_ns = steps.median_host_ns,
        .stddev_step_ns = steps.stddev_host_ns,
        .events_outside_steps = steps.events_outside_steps,
        .busy_outside_steps_ns = steps.busy_outside_steps_ns,
        .time_sinks = find_time_sinks(context),
    };
    summary.hardware = hardware_in_use(source, summary.devices);
    summary.kernel_types = group_kernels(summary.kernels, kernel_grouping::type);
    fill_views(summary, context, options.views);
    if (options.analysis.short_names) {
        summary.kernels = group_kernels(summary.kernels, kernel_grouping::short_name);
    }
    return summary;
}

struct digester {
    summary_options const* options;

    rank_digest operator()(trace& source) const {
        return (*this)(source, {source, options->analysis});
    }

    rank_digest operator()(trace& source, trace_context const& context) const {
        rank_digest digest{summarize_rank(context, *options), log_collectives(context)};
        note_empty_parts(source, digest, options->analysis);
        return digest;
    }
};

} // namespace runlens::detail
