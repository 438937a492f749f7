#pragma once

/// @file
/// What `runlens trace` finds out about a job.

#include <runlens/analysis/attribution.hpp>
#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/categories.hpp>
#include <runlens/analysis/copies.hpp>
#include <runlens/analysis/counters.hpp>
#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/efficiency.hpp>
#include <runlens/analysis/host_time.hpp>
#include <runlens/analysis/idle_ledger.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/analysis/launches.hpp>
#include <runlens/analysis/phases.hpp>
#include <runlens/analysis/sequences.hpp>
#include <runlens/analysis/serving.hpp>
#include <runlens/analysis/source_lines.hpp>
#include <runlens/analysis/steps.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/version.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/job/run_step.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// The results for one trace. Each table is the `trace_view` of the same name.
struct rank_summary {
    /// Empty unless its view was asked for.
    template <class Row>
    using view = std::optional<std::vector<Row>>;

    std::int64_t rank = 0; ///< Several rows share it if the rank was recorded more than once.
    rank_origin rank_from = rank_origin::order; ///< How far the number can be trusted.
    std::string file{};                         ///< The trace was read from this path.
    /// The devices with events, where the file describes them.
    std::vector<device_info> hardware{};
    bool simulated = false;     ///< The file says that it is no recording.
    launch_coverage coverage{}; ///< What the trace lacks, whatever the scope.
    std::vector<device_breakdown>
        devices{}; ///< Each device's span and its parts, from `break_down`.
    std::vector<kernel_statistics> kernel_types{}; ///< The rows of `kernels`, merged by type.
    std::vector<kernel_statistics> kernels{}; ///< The device events by name, from `kernel_table`.
    /// The steps, from `summarize_steps`, with the waits in collectives added.
    std::vector<step_breakdown> steps{};
    std::optional<step_source> steps_from{}; ///< How the steps were found.
    /// The median step time, less steps cut short; unknown with none.
    std::optional<double> median_step_ns{};
    std::optional<double>
        stddev_step_ns{}; ///< The deviation of the same times, which needs two of them.
    std::int64_t events_outside_steps = 0; ///< The number of device events that no step launched.
    nanoseconds busy_outside_steps_ns = 0; ///< Those events cover this long, summed over devices.
    std::vector<time_sink>
        time_sinks{}; ///< The time that findings are made from; see `find_time_sinks`.
    /// The time that those are a part of, summed over devices: the whole steps', or else the spans.
    nanoseconds judged_ns = 0;

    std::int64_t capture = 0; ///< Which of several recordings of the same ranks, from 0.
    /// Add it to the trace's times to get Unix time; see `trace::base_time`.
    std::optional<nanoseconds> base_time_ns{};
    /// Unknown, and `waits` is empty, if none of its collectives is matched.
    std::optional<nanoseconds> collective_wait_ns{};
    std::vector<rank_waits> waits{}; ///< One row at most.

    view<idle_entry> idle{};         ///< Idle time by cause, from `idle_ledger`.
    view<long_gap> gaps{};           ///< The longest idle gaps, from `longest_gaps`.
    view<stream_activity> streams{}; ///< Each stream's work and pauses, from `stream_table`.
    /// Device time by operator, from `device_time_by`.
    view<code_time> operators{};
    view<code_time> shapes{}; ///< Device time by operator and input shapes.
    /// Device time by annotation, from `device_time_by`.
    view<code_time> annotations{};
    view<code_time> modules{};        ///< Device time by module, from `device_time_by`.
    view<code_time> module_classes{}; ///< Likewise, with `code_grouping::by_module_class`.
    view<line_time> lines{};          ///< From `time_by_line`.
    view<phase_time> phases{};        ///< Device time by phase, from `device_time_by_phase`.
    view<kernel_origin>
        origins{}; ///< The operators that launched each kernel, from `kernel_origins`.
    view<launch_statistics> launches{}; ///< The cost of launching, from `launch_table`.
    view<queue_statistics> queues{};    ///< How far the host keeps ahead, from `queue_table`.
    view<copy_statistics> copies{};     ///< Copies by kind, from `copy_table`.
    view<memory_peak> memory{};         ///< Each device's peak allocation, from `peak_memory`.
    view<kernel_sequence> sequences{};  ///< Runs of kernels that recur, from `frequent_sequences`.
    view<counter_totals> counters{};    ///< Hardware counters by kernel, from `hardware_counters`.
    view<counter_totals>
        operator_counters{}; ///< Hardware counters by operator, from `hardware_counters`.

    /// See `step_summary::between_steps_ns`.
    nanoseconds between_steps_ns = 0;
    /// The host's own time by range, from `host_time_by_range`. Always set with no device events.
    view<host_range_time> host_ranges{};
    /// The host's own time by phase, from `host_time_by_phase`. Always set with no device events.
    view<host_phase_time> host_phases{};

    std::vector<category_time>
        categories{}; ///< Device time by category, from `device_time_by_category`.
    view<operator_efficiency> efficiency{}; ///< The operators of `measure_efficiency`.
    /// The view `efficiency` fills in these counts of operations.
    std::optional<operation_counts> flops{};
    /// The view `efficiency` fills in this figure for the whole step.
    std::optional<step_utilization> utilization{};
    std::vector<phase_summary> serving{}; ///< Empty unless the steps are a server's batches.
    /// A rough figure for what recording Python frames and shapes cost the host.
    nanoseconds profiler_overhead_ns = 0;
    std::size_t process = 0; ///< The trace's place among those of `file`.
    /// Without steps, the annotations that repeat, and so could serve as a `step_marker`.
    std::vector<std::string> step_candidates{};
    /// A step with the profiler off, if the trace states one, as those of `runlens record` do.
    std::optional<nanoseconds> unprofiled_step_ns{};
};

/// Each trace's results, and what comparing the ranks showed.
struct trace_summary {
    int schema = schema_version; ///< The version of the JSON's form.
    /// The greatest world size that any trace states, which may exceed the ranks read.
    std::optional<std::int64_t> world_size{};
    std::vector<finding> findings{};    ///< At most five, by the time at stake.
    std::vector<std::string> caveats{}; ///< What the traces cannot tell.
    straggler_report straggler{};       ///< The gravest of `captures`.
    /// There is a verdict for each recording of the job, in order.
    std::vector<straggler_report> captures{};
    /// Totals by group, kind and size; by capture, and then greatest first.
    std::vector<collective_statistics> collectives{};
    std::vector<rank_summary> ranks{}; ///< By rank.
    /// Faults in reading the files and in matching their collectives.
    std::vector<diagnostic> diagnostics{};
    /// With the view `efficiency`: the mean of the ranks' figures, and the first rank's peaks.
    std::optional<step_utilization> utilization{};
    std::vector<run_step> steps{}; ///< Over `ranks`, by capture and then by number.
};

namespace detail {

/// A job's step is its slowest rank's.
inline std::optional<nanoseconds> unprofiled_step_of(trace_summary const& summary) {
    std::optional<nanoseconds> longest;
    for (auto const& rank : summary.ranks) {
        longest = std::max(longest, rank.unprofiled_step_ns);
    }
    return longest;
}

} // namespace detail

} // namespace runlens
