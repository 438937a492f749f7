#pragma once

/// @file
/// What a run record keeps of the traces. docs/records.md gives the stored form.

#include <runlens/analysis/idle_cause.hpp>
#include <runlens/analysis/step_source.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/analysis/timeline_sketch.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/format/representation.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/job/run_step.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/serving_phase.hpp>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A row stands for all the traced devices of one model.
struct device_model {
    device_info device{}; ///< The first of its kind.
    /// A device counts once for each rank that uses it, however many captures there are.
    std::int64_t count = 0;
};

/// One rank in one step, or its mean over `run_profile::steps_per_cell` of them.
struct step_cell {
    nanoseconds host_ns = 0;    ///< The length of the step's host range.
    nanoseconds compute_ns = 0; ///< The rank's mean device computed for this long.
    /// The time of communication with no computation.
    nanoseconds exposed_communication_ns = 0;
    nanoseconds exposed_memory_ns = 0; ///< The time with only copies or sets.
    /// The wait in collectives; unknown if none of the step's was matched.
    std::optional<nanoseconds> collective_wait_ns{};
    nanoseconds time_ns = 0; ///< The step time, which the three parts lie in.
};

/// There is a cell for every rank and step, so each is stored as a list of its fields.
template <>
struct representation<step_cell> {
    /// The fields, in the order of their declaration.
    using list = std::vector<std::optional<nanoseconds>>;

    /// Gives null for a wait that is unknown.
    static list to(step_cell const& cell) {
        return {cell.host_ns,           cell.compute_ns,         cell.exposed_communication_ns,
                cell.exposed_memory_ns, cell.collective_wait_ns, cell.time_ns};
    }

    /// Schema 1 has no sixth field, since its step time was the host range.
    static step_cell from(list fields) {
        fields.resize(field_names<step_cell>.size());
        auto const host = fields[0].value_or(0);
        return {host,      fields[1].value_or(0),   fields[2].value_or(0), fields[3].value_or(0),
                fields[4], fields[5].value_or(host)};
    }
};

/// One rank's figures over all its captures.
struct rank_profile {
    std::int64_t rank = 0;                ///< Each traced rank has one row.
    std::optional<nanoseconds> span_ns{}; ///< With `parts`, the mean over its devices and captures.
    /// The parts of `span_ns`; unknown without device events.
    std::optional<time_parts> parts{};
    std::optional<nanoseconds> collective_wait_ns{}; ///< The mean over its captures.
    std::vector<std::optional<step_cell>> cells{}; ///< The rank's figures for `run_profile::steps`.
};

/// A kernel's time, or an operator's own, summed over all devices.
struct work_total {
    std::string name{}; ///< The full name; `(others)` sums the least rows of a long table.
    std::optional<kernel_type> type{}; ///< Of a kernel.
    std::int64_t calls = 0;          ///< The number of calls in all captures, inside steps or not.
    nanoseconds total_ns = 0;        ///< The time of those calls.
    std::int64_t calls_in_steps = 0; ///< Calls outside any whole step do not count.
    nanoseconds in_steps_ns = 0;     ///< The time of the calls in whole steps.
    std::optional<std::string> short_name{}; ///< Of a kernel, where it differs.
    /// Per device, following `run_profile::steps`. Empty for the least rows of a long table.
    std::vector<nanoseconds> by_step_ns{};
};

/// An entry of the idle ledger, summed over all devices.
struct idle_total {
    idle_class type = idle_class::host_wait;      ///< `cause` refines it.
    idle_cause cause = idle_cause::untraced_code; ///< Each pair of a cause and a name has one row.
    nanoseconds idle_ns = 0;                      ///< The idle time, summed over captures too.
    std::string name{}; ///< The host range's name, where the cause has one.
};

/// The sizes of the first tensor that an operator is given in every step.
struct operand_shape {
    std::string name{};                ///< The operator's.
    std::vector<std::int64_t> sizes{}; ///< Never empty.

    /// By name, and then by sizes.
    friend auto operator<=>(operand_shape const&, operand_shape const&) = default;
};

/// What shows how many samples or tokens a step has.
struct step_workload {
    /// Empty unless the trace was recorded with `record_shapes`. At most 300, in order.
    std::vector<operand_shape> shapes{};
    /// In each step. There are several with gradient accumulation or a pipeline's micro-batches.
    std::optional<std::int64_t> backward_passes{};
};

/// The options that change what a profile's figures mean.
struct trace_reading {
    std::string step_marker{};                ///< `analysis_options::step_marker`.
    std::vector<std::string> communication{}; ///< `kernel_rules::communication`.
    /// `analysis_options::kernel_wait_limit`.
    nanoseconds kernel_wait_limit_ns = default_kernel_wait_limit;
    bool clip_overruns = false; ///< `read_options::clip_overruns`.
    std::string selection{};    ///< The ranks and steps chosen; see `describe_selection`.
};

/// What reports and comparisons need of the traces of all ranks and captures.
struct run_profile {
    trace_reading reading{}; ///< Profiles that differ in this are not like for like.
    bool simulated = false;  ///< At least one trace says that it is no recording.
    /// The greatest world size that any trace states, which may exceed the ranks traced.
    std::optional<std::int64_t> world_size{};
    /// Only devices that have events, and that their trace describes, are here.
    std::vector<device_model> hardware{};
    std::int64_t device_events = 0; ///< The number of device events, over all ranks and captures.
    /// Divide a `work_total::total_ns` by it for the time per device and capture.
    std::int64_t device_captures = 0;
    /// Divide a `work_total::in_steps_ns` by it for the time per device and step.
    std::int64_t device_steps = 0;
    std::optional<nanoseconds> span_ns{}; ///< With `parts`, the mean over devices and captures.
    /// The parts of `span_ns`; unknown without device events.
    std::optional<time_parts> parts{};
    std::vector<finding> findings{};    ///< There are at most five, by the time at stake.
    std::vector<std::string> caveats{}; ///< What the traces cannot tell.
    straggler_report straggler{};       ///< The gravest verdict among the captures.
    std::vector<run_step> steps{};      ///< By capture, then number.
    /// The steps that a cell is the mean of; above 1 where a cell for every step would make the
    /// record too large.
    std::int64_t steps_per_cell = 1;
    std::vector<rank_profile> ranks{}; ///< Each rank's figures, in order of rank.
    /// The greatest comes first. Past 100 rows, names give way to `(others)`.
    std::vector<idle_total> idle{};
    /// The greatest comes first. Past 2,000 rows, the rest are summed as `(others)`.
    std::vector<work_total> kernels{};
    /// The operators' own device time, ordered and bounded as `kernels` are.
    std::vector<work_total> operators{};
    std::vector<collective_statistics> collectives{}; ///< The greatest 100.
    std::int64_t timeline_rank = 0;                   ///< The straggler, else the lowest rank.
    timeline_sketch timeline{}; ///< An outline of the median step of `timeline_rank`.
    /// True of a record that was stored with schema 1, whose step times ignore the device.
    bool steps_are_host_ranges = false;
    /// True of a record that was stored with schema 2 and has time between its steps. Only the mean
    /// of that is known, and each later step is given it where no steps were skipped.
    bool step_times_are_estimated = false;
    std::optional<step_source> steps_from{}; ///< How the steps were found.
    /// The mean of `step_summary::between_steps_ns`, for one step.
    std::optional<nanoseconds> between_steps_ns{};
    /// The most that any device had allocated, for traces recorded with `profile_memory`.
    std::optional<std::int64_t> peak_memory_bytes{};
    /// The part of the idle time in `parts` that findings leave out: see `sink_kind::edge_gap`.
    nanoseconds edge_gap_ns = 0;

    /// The host's own time, summed over the traces that have no device events.
    std::vector<work_total> host_ranges{};
    std::vector<host_phase_time> host_phases{}; ///< Within the whole steps, if there are any.
    std::int64_t host_captures = 0;             ///< As `device_captures`, for `host_ranges`.
    std::int64_t host_steps = 0;                ///< As `device_steps`, for `host_ranges`.

    std::vector<work_total> categories{}; ///< As `kernels`, by `kernel_category`.
    /// Greatest gain first; unknown if the job was not replayed.
    std::optional<std::vector<piece_of_advice>> advice{};
    /// One device's rate over the whole step, in 10^12 operations a second.
    std::optional<double> tflops{};
    /// The share of the peak that `tflops` is. See `step_utilization` for when either is unknown.
    std::optional<double> peak_share{};
    /// The launches in whole steps whose device events the traces lack.
    std::int64_t lost_device_events = 0;
    /// What reading left out of the traces, if anything. A gate on them then cannot pass.
    std::optional<std::string> left_out{};
    /// The mean of the steps that the advice is of, less the profiler's cost. An older record's are
    /// all the whole steps.
    std::optional<nanoseconds> advice_step_ns{};
    std::vector<std::string> advice_caveats{}; ///< What the replay had to assume or leave out.
    bool has_cut_file = false;                 ///< A trace ends early.
    std::vector<std::string> minor_caveats{};  ///< Those of `caveats` that change no answer.
    step_workload workload{};                  ///< Of the lowest rank.
    /// The slowest rank's step with the profiler off, if `runlens record` timed it.
    std::optional<nanoseconds> unprofiled_step_ns{};
};

} // namespace runlens
