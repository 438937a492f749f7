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
    /// The number that the trace gives, or else the step's place in order.
    std::int64_t step = 0;
    /// The length of the step's host range, which may end long before its work does.
    nanoseconds host_ns = 0;
    std::int64_t device_events =
        0;                      ///< The number of kernels, copies and sets that the step launched.
    nanoseconds busy_ns = 0;    ///< At least one of those was running for this long.
    nanoseconds compute_ns = 0; ///< At least one computation kernel was running.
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
    /// A batch's requests, where its range's name gives them.
    std::optional<std::int64_t> batch_size{};
    /// A batch's tokens, where its range's name gives them.
    std::optional<std::int64_t> tokens{};
};

/// The steps of one trace. Medians and deviations leave out steps cut short.
struct step_summary {
    std::vector<step_breakdown> steps{}; ///< By number. The last is kept.
    /// The median of the host ranges; unknown without a whole step.
    std::optional<double> median_host_ns{};
    /// The sample's deviation, which needs two whole steps.
    std::optional<double> stddev_host_ns{};
    std::int64_t events_outside_steps = 0; ///< The number of device events that no step launched.
    nanoseconds busy_outside_steps_ns = 0; ///< Those events cover this long, summed over devices.
    /// The median of the step times; unknown without a whole step.
    std::optional<double> median_time_ns{};
    /// The sample's deviation, which needs two whole steps.
    std::optional<double> stddev_time_ns{};
    /// From the end of each step to the start of the next one's host range. It is a part of the
    /// later step's time, unless that is a server's batch.
    nanoseconds between_steps_ns = 0;
    std::optional<step_source> source{}; ///< How the steps were found, if there are any.
};

/// Lists the steps that start in scope or have device events in it.
step_summary summarize_steps(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/steps.ipp>
#endif
