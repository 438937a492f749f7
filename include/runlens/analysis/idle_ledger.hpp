#pragma once

/// @file
/// Why each device was idle.

#include <runlens/analysis/idle_cause.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/time.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A row holds one device's idle time under one cause and name.
struct idle_entry {
    std::int64_t device = 0;                 ///< The id is the one that the trace gives.
    nanoseconds idle_ns = 0;                 ///< Within the whole steps in scope, if there are any.
    std::optional<double> share{};           ///< Of the device's idle time.
    idle_class type = idle_class::host_wait; ///< `cause` refines it.
    idle_cause cause = idle_cause::untraced_code; ///< One gap may be divided among several causes.
    std::string name{}; ///< Of the innermost host range, where the cause has one.
};

/// One stretch in which no stream of a device was working.
struct long_gap {
    std::int64_t device = 0;  ///< The id is the one that the trace gives.
    nanoseconds start_ns = 0; ///< From the start of the device's first event.
    nanoseconds idle_ns = 0;  ///< The gap's length, whatever its causes.
    /// The step that launched the event after the gap, if one did.
    std::optional<std::int64_t> step{};
    idle_cause cause = idle_cause::untraced_code; ///< The greatest of its causes.
    nanoseconds charged_ns = 0;                   ///< To that cause.
    std::string name{};        ///< The host range behind `cause`; empty if that has none.
    std::string next_kernel{}; ///< This device event ended the gap.
};

/// A stream's pauses are not the device's: other streams may be working through them.
struct stream_activity {
    std::int64_t device = 0; ///< The id is the one that the trace gives.
    std::int64_t stream = 0; ///< Stream ids are unique only within a device.
    std::int64_t events = 0; ///< The number of the stream's kernels, copies and sets in scope.
    nanoseconds busy_ns = 0; ///< At least one of them was running for this long.
    idle_split pauses{};     ///< The gaps between the stream's events, classed as a device's are.
    nanoseconds covered_ns = 0; ///< The part of its pauses in which the device was busy.
};

/// Every idle nanosecond, charged once. A device's entries add up to its idle time, and those of
/// each class to that class. Greatest first.
std::vector<idle_entry> idle_ledger(trace_context const& context);

/// Longest first.
std::vector<long_gap> longest_gaps(trace_context const& context, std::size_t count = 20);

/// By device and stream.
std::vector<stream_activity> stream_table(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/idle_ledger.ipp>
#endif
