#pragma once

/// @file
/// The phases of a training step, for the host's time and the device's alike.

#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>

namespace runlens {

/// The innermost range that tells a phase decides it for all that runs or is launched inside.
enum class training_phase : std::uint8_t {
    loading,       ///< In a data loader, or in a range named as one.
    forward,       ///< In a range named so, or in an operator of no other phase.
    backward,      ///< In a node of the backward pass, or in a range named so.
    optimizer,     ///< In an optimizer's range.
    communication, ///< The host's time in collectives, which its table keeps apart.
    other,         ///< The host's time whose phase nothing tells.
    /// Device work with no operator, in a graph, or in a trace that hides its backward pass.
    unknown
};

/// A row holds the host's own time in one phase.
struct host_phase_time {
    training_phase phase = training_phase::other; ///< No two rows of a table have the same one.
    nanoseconds total_ns = 0;                     ///< Summed over threads.
    std::optional<double> share{};                ///< Of all phases.
};

} // namespace runlens
