#pragma once

// Makes a record the same as its stored copy.

#include <runlens/core/limits.hpp>
#include <runlens/run/record/run_record.hpp>

namespace runlens::detail {

/// The record as it would be after saving and loading, so that a saved one stands in for it
/// exactly.
run_record as_stored(run_record record, limits bounds);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/record/detail/as_stored.ipp>
#endif
