#pragma once

/// @file
/// A job's steps, as summaries, records and replays all have them.

#include <runlens/analysis/time_parts.hpp>
#include <runlens/trace/serving_phase.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>

namespace runlens {

/// One step of the whole job.
struct run_step {
    std::int64_t capture = 0; ///< The recording that the step lies in, from 0.
    std::int64_t step = 0;    ///< The number is unique only within its capture.
    nanoseconds time_ns = 0;  ///< The longest step time over the ranks.
    /// What the mean device did meanwhile; unknown without device events.
    std::optional<time_parts> parts{};
    nanoseconds host_ns = 0; ///< The longest host range over the ranks.
    bool cut_short = false;  ///< On any rank. Means and gates leave it out.
    /// Of a server's batch, where the traces give them.
    std::optional<serving_phase> phase{};
    /// The number of a batch's requests, where the traces give them.
    std::optional<std::int64_t> batch_size{};
    /// The number of a batch's tokens, where the traces give them.
    std::optional<std::int64_t> tokens{};
};

} // namespace runlens
