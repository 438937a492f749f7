#pragma once

/// @file
/// What Python's `read_trace` tells of a job, beside its events.

#include <runlens/core/diagnostic.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// The tool's own names, which are no part of the library.
namespace cli {

/// One trace of a job.
struct loaded_rank {
    std::int64_t rank = 0; ///< Several traces may have the same one.
    std::string file{};    ///< Several ranks share the path if the file holds several processes.
    std::string format{};  ///< The name of the reader that read the file.
    std::optional<std::int64_t> base_time_ns{}; ///< Add it to an event's start to get Unix time.
};

/// The traces that were read.
struct loaded_traces {
    std::optional<std::int64_t> world_size{};       ///< The greatest that any trace states.
    std::vector<loaded_rank> ranks{};               ///< By rank, then path.
    std::vector<runlens::diagnostic> diagnostics{}; ///< What was skipped, repaired or guessed.
};

} // namespace cli
