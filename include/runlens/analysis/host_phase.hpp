#pragma once

/// @file
/// The host's time is divided among these phases of training.

#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>

namespace runlens {

/// The innermost range that tells a phase decides which one a moment belongs to.
enum class host_phase : std::uint8_t {
    loading,       ///< The host was in a data loader, or in a range named as one.
    forward,       ///< It was in a range named so, or in a framework operator of no other phase.
    backward,      ///< It was in a node of the backward pass, or in a range named so.
    optimizer,     ///< It was in an optimizer's range.
    communication, ///< It was issuing a collective, or running one itself.
    other          ///< No range around the moment tells its phase.
};

/// A row holds the host's own time in one phase.
struct host_phase_time {
    host_phase phase = host_phase::other; ///< No two rows of a table have the same one.
    nanoseconds total_ns = 0;             ///< It is summed over threads.
    std::optional<double> share{};        ///< Of all phases.
};

} // namespace runlens
