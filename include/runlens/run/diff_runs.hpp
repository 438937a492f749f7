#pragma once

/// @file
/// Compares two run records, and judges gates on the result.

#include <runlens/run/compare/gate.hpp>
#include <runlens/run/compare/run_diff.hpp>
#include <runlens/run/record/run_record.hpp>

namespace runlens {

/// What changed from `before` to `after`. docs/comparing.md gives the method.
run_diff diff_runs(run_record const& before, run_record const& after,
                   diff_options const& options = {});

/// `not_judged` if any gate could not be, else `failed` if any did.
gate_verdict overall_verdict(run_diff const& result);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/diff_runs.ipp>
#endif
