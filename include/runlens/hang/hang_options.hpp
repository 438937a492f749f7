#pragma once

/// @file
/// The options of `diagnose_hang`.

#include <runlens/core/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

namespace runlens {

/// How dumps are read.
struct hang_options {
    /// How many ranks the job has. Without it, a last rank that left no dump may go unnoticed.
    std::optional<std::int64_t> world_size{};
    std::size_t threads = 0;  ///< 0 for as many as the cores and the memory allow.
    bool strict = false;      ///< Makes the first diagnostic an error.
    runlens::limits limits{}; ///< Bounds on what a file may cost.
};

} // namespace runlens
