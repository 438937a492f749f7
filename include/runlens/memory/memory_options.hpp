#pragma once

/// @file
/// The changes whose effect on memory can be predicted, and the options of `explain_memory`.

#include <runlens/core/limits.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runlens {

/// What is changed. docs/memory.md says what each assumes.
enum class memory_change_kind {
    batch,      ///< `batch=F`: the batch is F times as large.
    checkpoint, ///< `checkpoint`: each layer is recomputed; `checkpoint=N`: N equal parts are.
    shard,      ///< `shard=N`: parameters, gradients and optimizer state are split over N ranks.
    expandable  ///< `expandable`: the allocator uses expandable segments.
};

/// One change to a run.
struct memory_change {
    memory_change_kind kind = memory_change_kind::batch; ///< Says what `amount` is.
    std::optional<double> amount{};                      ///< The F or the N, where there is one.
};

/// Reads `batch=F`, `checkpoint`, `checkpoint=N`, `shard=N` or `expandable`.
memory_change parse_memory_change(std::string_view text);

/// The text that `parse_memory_change` reads.
std::string to_string(memory_change const& change);

/// What to predict, and how to read the files.
struct memory_options {
    std::vector<memory_change> changes{}; ///< Changes combine; each kind may be given once.
    /// Also find the largest batch for which the allocator needs no more than this. For a run that
    /// died of memory, the default is what it had.
    std::optional<std::int64_t> fit_bytes{};
    std::optional<std::int64_t> batch_size{}; ///< The recorded batch, which no snapshot states.
    std::size_t threads = 0;                  ///< 0 for as many as the cores and the memory allow.
    bool strict = false;                      ///< Makes the first diagnostic an error.
    runlens::limits limits{};                 ///< Bounds on what a file may cost.
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/memory/memory_options.ipp>
#endif
