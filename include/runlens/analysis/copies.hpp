#pragma once

/// @file
/// Copies and sets, and how much memory was in use.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A row holds the copies or sets of one direction and sort of host memory, over all devices.
struct copy_statistics {
    std::string kind{};             ///< See `copy_kind`.
    std::optional<bool> pageable{}; ///< Unknown where the name does not tell, as on ROCm.
    std::int64_t count = 0;   ///< The number of copies, whether or not their size is recorded.
    nanoseconds total_ns = 0; ///< The copies' summed durations, within any window.
    /// The bytes of the copies whose size is recorded; unknown if none is. A copy that a window
    /// cuts counts whole, here and in the rate.
    std::optional<std::int64_t> bytes{};
    /// `bytes` over the time of those same copies.
    std::optional<double> gigabytes_per_second{};
};

/// The most memory that one device had in use while in scope.
struct memory_peak {
    std::int64_t device = 0;          ///< The id is the one that the trace gives.
    std::int64_t allocated_bytes = 0; ///< Tensors held this much at the peak.
    /// The allocator held this much at its own peak, where the trace records that.
    std::optional<std::int64_t> reserved_bytes{};
    /// Old traces record changes only, so this is the growth since recording began.
    bool is_growth_only = false;
};

namespace detail {

/// ROCm records the size on the launch.
std::optional<std::int64_t> copied_bytes(trace const& source, device_event const& work);

} // namespace detail

/// Greatest total first.
std::vector<copy_statistics> copy_table(trace_context const& context);

/// For each device, from a trace recorded with `profile_memory`. The
/// host's own allocations are left out.
std::vector<memory_peak> peak_memory(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/copies.ipp>
#endif
