#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/job/detail/compare_ranks.hpp>
#include <runlens/job/findings.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/map_traces.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/listed_devices.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

struct summary_options {
    job_options job{};
    analysis_options analysis{};
    /// The views to fill in, besides those that always are.
    std::set<trace_view> views{};
    /// The ranks to keep; all, if empty.
    std::set<std::int64_t> ranks{};
    /// The share of its groups' time that a rank must cost them to be a straggler.
    double straggler_share = 0.02;
};

namespace detail {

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

/// Ranks are compared before any is left out, so that choosing some does not change their waits.
/// The job keeps its logs, and gives up the rest.
inline trace_summary summarize_job(job_result<rank_digest>& job, summary_options const& options) {
    trace_summary summary{.world_size = job.world_size, .diagnostics = std::move(job.diagnostics)};
    std::vector<collective_log const*> logs;
    for (auto& row : job.ranks) {
        row.result.summary.rank = row.rank;
        row.result.summary.rank_from = row.rank_from;
        summary.ranks.push_back(std::move(row.result.summary));
        logs.push_back(&row.result.log);
    }
    compare_ranks(summary, logs, options.straggler_share);
    if (options.job.read.strict) {
        throw_if_any(summary.diagnostics);
    }
    std::erase_if(summary.ranks, [&](auto const& rank) {
        return !options.ranks.empty() && !options.ranks.contains(rank.rank);
    });
    if (summary.ranks.empty()) {
        throw error{error_code::unknown_rank, "no trace has any of the chosen ranks"};
    }
    summary.findings = find_findings(summary.ranks);
    summary.caveats = find_caveats(summary.ranks, summary.diagnostics);
    return summary;
}

} // namespace detail

/// The summary of one trace, but for what takes other ranks. Its rank is the file's own, else 0.
inline rank_summary summarize_trace(trace const& source, summary_options const& options = {}) {
    return detail::summarize_rank({source, options.analysis}, options);
}

inline namespace RUNLENS_DETAIL_CODECS {

/// Summarises the trace files that `paths` name or hold; see `map_traces`.
inline trace_summary summarize_traces(std::vector<std::filesystem::path> const& paths,
                                      summary_options const& options = {}) {
    auto job = map_traces(paths, detail::digester{&options}, detail::reading_for(options));
    return summarize_job(job, options);
}

/// For one file or folder. A template, so that a list in braces always means several paths.
template <std::convertible_to<std::filesystem::path> Path>
trace_summary summarize_traces(Path const& path, summary_options const& options = {}) {
    return summarize_traces(std::vector<std::filesystem::path>{path}, options);
}

} // namespace RUNLENS_DETAIL_CODECS
} // namespace runlens
