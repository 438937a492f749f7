#pragma once

/// @file
/// These functions time each step and divide up its device work.

#include <runlens/analysis/step_source.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/serving_phase.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace runlens {

/// One step of one trace. Its four parts are what the devices did in its time, whichever step
/// launched that. Device figures are summed over devices.
struct step_breakdown {
    /// It is the number that the trace gives, or else the step's place in order.
    std::int64_t step = 0;
    /// It is the length of the step's host range, which may end long before its work does.
    nanoseconds host_ns = 0;
    std::int64_t device_events = 0; ///< It counts the kernels, copies and sets that it launched.
    nanoseconds busy_ns = 0;        ///< At least one of those was running for this long.
    nanoseconds compute_ns = 0;     ///< At least one computation kernel was running.
    nanoseconds exposed_communication_ns = 0; ///< Communication was running, and no computation.
    nanoseconds exposed_memory_ns = 0;        ///< Only copies or sets were running.
    nanoseconds idle_ns = 0;                  ///< Nothing was running.
    /// `time_ns` over the median step's of its phase, less 1.
    std::optional<double> against_median{};
    /// Over 10% and over five median deviations from the median, among three or more steps.
    bool outlier = false;
    /// The step time: from the end of the step before, until both its host range and its device
    /// events have ended. A server's batch starts no earlier than its host range.
    nanoseconds time_ns = 0;
    /// The profiler did not record all of it, so medians, means and gates leave it out.
    bool cut_short = false;
    /// Known once the ranks of a job have been compared.
    std::optional<nanoseconds> collective_wait_ns{};
    /// Of a server's batch, where its range's name gives them.
    std::optional<serving_phase> phase{};
    /// It counts a batch's requests, where its range's name gives them.
    std::optional<std::int64_t> batch_size{};
    /// It counts a batch's tokens, where its range's name gives them.
    std::optional<std::int64_t> tokens{};
};

/// It holds the steps of one trace. Its medians and deviations leave out steps cut short.
struct step_summary {
    std::vector<step_breakdown> steps{}; ///< By number. The last is kept.
    /// It is over the host ranges, and is unknown without a whole step.
    std::optional<double> median_host_ns{};
    /// It is that of the sample, so it needs two whole steps.
    std::optional<double> stddev_host_ns{};
    std::int64_t events_outside_steps = 0; ///< It counts the device events that no step launched.
    nanoseconds busy_outside_steps_ns = 0; ///< Those events cover this long, summed over devices.
    /// It is over the step times, and is unknown without a whole step.
    std::optional<double> median_time_ns{};
    /// It is that of the sample, so it needs two whole steps.
    std::optional<double> stddev_time_ns{};
    /// From the end of each step to the start of the next one's host range. It is a part of the
    /// later step's time, unless that is a server's batch.
    nanoseconds between_steps_ns = 0;
    std::optional<step_source> source{}; ///< It says how the steps were found, if there are any.
};

/// Lists the steps that start in scope or have device events in it.
step_summary summarize_steps(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/steps.ipp>
#endif
