#pragma once

// Which steps the profiler did not record whole. docs/definitions.md gives the rules.

#include <runlens/trace/time.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace runlens::detail {

struct step_size {
    nanoseconds time = 0;
    std::int64_t device_events = 0;
    std::int64_t lost_launches = 0; ///< Those whose device events the trace lacks.
};

/// Whether the last of `steps` is too small to be one like the others. It is held against the least
/// of them, so that the short steps of gradient accumulation pass, and against its like in a cycle.
bool ends_in_a_stub(std::span<step_size const> steps);

/// For each step, whether the profiler cut it short. A server's batches differ in size by nature,
/// so for them only lost launches count.
std::vector<bool> find_cut_steps(std::span<step_size const> steps, bool are_batches);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/cut_steps.ipp>
#endif
