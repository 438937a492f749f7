#pragma once

// What a run record keeps of the traces. docs/records.md gives the stored form.

#include <runlens/analysis/idle_cause.hpp>
#include <runlens/analysis/time_parts.hpp>
#include <runlens/analysis/timeline_sketch.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/device/device_info.hpp>
#include <runlens/format/representation.hpp>
#include <runlens/job/collective_results.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace runlens {

struct device_model {
    device_info device{}; ///< The first of its kind.
    std::int64_t count = 0;
};

struct run_step {
    std::int64_t capture = 0;
    std::int64_t step = 0;
    nanoseconds time_ns = 0; ///< The longest host range over the ranks.
    /// What the mean device did meanwhile; unknown without device events.
    std::optional<time_parts> parts{};
};

/// One rank in one step, or its mean over `run_profile::steps_per_cell` of them.
struct step_cell {
    nanoseconds host_ns = 0;
    nanoseconds compute_ns = 0;
    nanoseconds exposed_communication_ns = 0;
    nanoseconds exposed_memory_ns = 0;
    std::optional<nanoseconds> collective_wait_ns{};
};

/// There is a cell for every rank and step, so each is stored as a list of its fields.
template <>
struct representation<step_cell> {
    using list =
        std::tuple<nanoseconds, nanoseconds, nanoseconds, nanoseconds, std::optional<nanoseconds>>;

    static list to(step_cell const& cell) { return boost::pfr::structure_to_tuple(cell); }
    static step_cell from(list const& fields) {
        auto const& [host, compute, communication, memory, wait] = fields;
        return {host, compute, communication, memory, wait};
    }
};

struct rank_profile {
    std::int64_t rank = 0;
    std::optional<nanoseconds> span_ns{}; ///< With `parts`, the mean over its devices and captures.
    std::optional<time_parts> parts{};
    std::optional<nanoseconds> collective_wait_ns{}; ///< The mean over its captures.
    std::vector<std::optional<step_cell>> cells{};   ///< They follow `run_profile::steps`.
};

/// A kernel's time, or an operator's own, summed over all devices.
struct work_total {
    std::string name{};
    std::optional<kernel_type> type{}; ///< Of a kernel.
    std::int64_t calls = 0;
    nanoseconds total_ns = 0;
    std::int64_t calls_in_steps = 0;
    nanoseconds in_steps_ns = 0;
    std::optional<std::string> short_name{}; ///< Of a kernel, where it differs.
};

/// An entry of the idle ledger, summed over all devices.
struct idle_total {
    idle_class type = idle_class::host_wait;
    idle_cause cause = idle_cause::untraced_code;
    nanoseconds idle_ns = 0;
    std::string name{};
};

/// The options that change what a profile's figures mean.
struct trace_reading {
    std::string step_marker{};
    std::vector<std::string> communication{};
    nanoseconds kernel_wait_limit_ns = default_kernel_wait_limit;
    bool clip_overruns = false;
};

struct run_profile {
    trace_reading reading{};
    bool simulated = false;
    std::optional<std::int64_t> world_size{};
    std::vector<device_model> hardware{};
    std::int64_t device_events = 0;
    /// What to divide a `work_total` by, for its time per device and capture or per device and
    /// step.
    std::int64_t device_captures = 0;
    std::int64_t device_steps = 0;
    std::optional<nanoseconds> span_ns{}; ///< With `parts`, the mean over devices and captures.
    std::optional<time_parts> parts{};
    std::vector<finding> findings{};
    std::vector<std::string> caveats{};
    straggler_report straggler{};
    std::vector<run_step> steps{}; ///< By capture, then number.
    std::int64_t steps_per_cell = 1;
    std::vector<rank_profile> ranks{};
    // Greatest first. Past a bound, the least are summed into one row named `(others)`.
    std::vector<idle_total> idle{};
    std::vector<work_total> kernels{};
    std::vector<work_total> operators{};
    std::vector<collective_statistics> collectives{}; ///< The greatest 100.
    std::int64_t timeline_rank = 0;                   ///< The straggler, else the lowest rank.
    timeline_sketch timeline{};
};

} // namespace runlens
