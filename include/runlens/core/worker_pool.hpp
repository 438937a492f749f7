#pragma once

/// @file
/// Chooses how many threads the cores and the memory allow.

#include <runlens/core/resources.hpp>

#include <cstddef>
#include <cstdint>

namespace runlens {

/// How many workers to start for `objects` that each take `object_bytes` while worked on: the
/// least of their count, the cores, and the number that fit in 80% of the memory; at least 1.
std::size_t worker_count(std::size_t objects, std::uint64_t object_bytes,
                         resources const& usable = usable_resources());

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/worker_pool.ipp>
#endif
