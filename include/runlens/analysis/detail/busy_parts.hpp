#pragma once

// The breakdown of a device's time, for spans, steps, findings and replays alike.

#include <runlens/analysis/time_parts.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/kernel_type.hpp>

#include <array>

namespace runlens::detail {

/// What computation covers, what all kernels do, and what any event does. `covered_by(is_wanted)`
/// measures the events whose `kernel_type` passes.
template <class CoveredBy>
auto covers_by_type(CoveredBy covered_by) {
    return std::array{covered_by([](kernel_type type) { return type == kernel_type::computation; }),
                      covered_by([](kernel_type type) { return type != kernel_type::memory; }),
                      covered_by([](kernel_type) { return true; })};
}

/// The idle time is left at 0.
inline time_parts parts_of(std::array<nanoseconds, 3> const& covers) {
    auto const [computing, in_kernels, busy] = covers;
    return {computing, in_kernels - computing, busy - in_kernels};
}

template <class CoveredBy>
time_parts busy_parts(CoveredBy covered_by) {
    return parts_of(covers_by_type(covered_by));
}

inline time_parts sum_of(time_parts const& a, time_parts const& b) {
    return {saturating_add(a.compute_ns, b.compute_ns),
            saturating_add(a.exposed_communication_ns, b.exposed_communication_ns),
            saturating_add(a.exposed_memory_ns, b.exposed_memory_ns),
            saturating_add(a.idle_ns, b.idle_ns)};
}

inline nanoseconds busy_time(time_parts const& parts) {
    return parts.compute_ns + parts.exposed_communication_ns + parts.exposed_memory_ns;
}

} // namespace runlens::detail
