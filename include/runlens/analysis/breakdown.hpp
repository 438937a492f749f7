#pragma once

/// @file
/// Where each device's time went. docs/definitions.md defines the terms.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace runlens {

/// compute + exposed communication + exposed memory + idle = span.
struct device_breakdown {
    std::int64_t device = 0;    ///< The id is the one that the trace gives.
    std::int64_t events = 0;    ///< The number of kernels, copies and sets in scope.
    nanoseconds span_ns = 0;    ///< From the first start to the last end.
    nanoseconds busy_ns = 0;    ///< At least one event was running for this long.
    nanoseconds idle_ns = 0;    ///< This is the rest of the span.
    nanoseconds compute_ns = 0; ///< At least one computation kernel was running for this long.
    nanoseconds communication_ns = 0; ///< At least one communication kernel was, hidden or not.
    nanoseconds exposed_communication_ns = 0; ///< Communication with no computation beside it.
    nanoseconds exposed_memory_ns = 0;        ///< Copies and sets with neither beside them.
    /// The share of communication that computation hides; unknown without communication.
    std::optional<double> overlap{};
    idle_split idle{}; ///< The idle time by class, which adds up to `idle_ns`.
};

/// One entry for each device that has events, by id.
std::vector<device_breakdown> break_down(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/breakdown.ipp>
#endif
