#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/categories.hpp>
#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/detail/profiler_overhead.hpp>
#include <runlens/analysis/detail/sink_finder.hpp>
#include <runlens/analysis/detail/step_candidates.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/analysis/serving.hpp>
#include <runlens/analysis/steps.hpp>
#include <runlens/analysis/time_sinks.hpp>
#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/job/collectives/detail/log_collectives.hpp>
#include <runlens/job/detail/rank_digest.hpp>
#include <runlens/job/detail/rank_notes.hpp>
#include <runlens/job/detail/view_list.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/listed_devices.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A file lists every device of its machine. A process that sees only some of them may number them
/// otherwise than its events do; if those listed are all alike, that does not matter.
inline std::vector<device_info> hardware_in_use(trace const& source,
                                                std::vector<device_breakdown> const& devices) {
    auto const listed = listed_devices(source);
    bool const are_alike = !listed.empty() && std::ranges::all_of(listed, [&](auto const& one) {
        return one.name && one.name == listed.front().name;
    });
    std::vector<device_info> hardware;
    for (auto const& used : devices) {
        auto const same = std::ranges::find(listed, used.device, &device_info::id);
        if (same != listed.end() || are_alike) {
            hardware.emplace_back(same != listed.end() ? *same : listed.front()).id = used.device;
        }
    }
    return hardware;
}

/// The batches are the steps, unless the profiler's steps hold several each.
inline std::vector<phase_summary> summarize_batches(interpreted_trace const& facts,
                                                    std::vector<step_breakdown> const& steps) {
    if (std::ranges::none_of(facts.steps.ranges(),
                             [](auto const& step) { return step.batches > 1; })) {
        return summarize_serving(steps);
    }
    step_index const index{facts.source, facts.lost_launches};
    std::vector<step_breakdown> batches;
    for (auto const& range : index.ranges()) {
        if (range.batch && facts.scope.admits(range.span.start)) {
            batches.push_back({.time_ns = length(range.time),
                               .cut_short = range.cut_short,
                               .phase = range.batch->phase,
                               .batch_size = range.batch->requests,
                               .tokens = range.batch->tokens});
        }
    }
    return summarize_serving(batches);
}

RUNLENS_INLINE rank_summary summarize_rank(trace_context const& context,
                                           summary_options const& options, std::size_t threads,
                                           std::function<void()> alongside) {
    constexpr event_row least_events_for_threads = 20'000;
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    threads = event_count(source) < least_events_for_threads ? 1 : threads;
    auto const* const simulated = source.metadata.if_contains("simulated");
    rank_summary summary{
        .rank = source.rank.value_or(0),
        .rank_from = source.rank ? rank_origin::distributed_info : rank_origin::order,
        .file = source.source,
        .simulated = simulated != nullptr && *simulated == true,
        .process = source.process,
    };
    if (auto const* const timed = source.metadata.if_contains("unprofiled_step_ns");
        timed != nullptr && timed->is_int64() && timed->get_int64() > 0) {
        summary.unprofiled_step_ns = timed->get_int64();
    }
    auto const add_steps = [&] {
        auto steps = summarize_steps(context);
        summary.steps = std::move(steps.steps);
        summary.median_step_ns = steps.median_time_ns;
        summary.stddev_step_ns = steps.stddev_time_ns;
        summary.events_outside_steps = steps.events_outside_steps;
        summary.busy_outside_steps_ns = steps.busy_outside_steps_ns;
        summary.steps_from = steps.source;
        summary.between_steps_ns = steps.between_steps_ns;
        summary.coverage = {count_without_launch(source), std::ssize(facts.lost_launches)};
    };
    run_side_by_side({[&] { static_cast<void>(facts.host()); },
                      [&] { summary.devices = break_down(context); },
                      [&] { summary.kernels = kernel_table(context); }},
                     threads);
    run_side_by_side({[&] {
                          auto found = sink_finder{facts}.find();
                          summary.time_sinks = std::move(found.sinks);
                          summary.judged_ns = found.judged;
                      },
                      std::move(alongside), add_steps,
                      [&] { summary.categories = device_time_by_category(context); },
                      [&] { summary.profiler_overhead_ns = estimate_profiler_overhead(facts); },
                      [&] { summary.step_candidates = find_step_candidates(facts); }},
                     threads);
    summary.serving = summarize_batches(facts, summary.steps);
    summary.hardware = hardware_in_use(source, summary.devices);
    summary.kernel_types = group_kernels(summary.kernels, kernel_grouping::type);
    auto views = options.views;
    if (source.device_events.empty()) {
        views.insert({trace_view::host_ranges, trace_view::host_phases});
    }
    fill_views(summary, context, views);
    if (options.analysis.short_names) {
        summary.kernels = group_kernels(summary.kernels, kernel_grouping::short_name);
    }
    return summary;
}

RUNLENS_INLINE rank_digest digest_rank(trace_context const& context, summary_options const& options,
                                       std::size_t threads, std::vector<diagnostic>& notes) {
    rank_digest digest;
    digest.summary =
        summarize_rank(context, options, threads, [&] { digest.log = log_collectives(context); });
    for (auto& [code, message, count] :
         notes_on(context.interpreted(), digest.summary, !digest.log.series.empty())) {
        notes.push_back({std::move(code), context.source().source + ": " + message, count});
    }
    return digest;
}

} // namespace runlens::detail
