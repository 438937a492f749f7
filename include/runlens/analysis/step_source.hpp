#pragma once

/// @file
/// How the steps of a trace were found.

#include <runlens/core/detail/build_mode.hpp>

namespace runlens {

/// The first of these that a trace offers gives its steps.
enum class step_source {
    marker,         ///< The ranges that `analysis_options::step_marker` names.
    profiler,       ///< The framework marked them, as with `ProfilerStep#N`.
    batches,        ///< The ranges in which a server runs one batch.
    numbered_range, ///< A range repeats with a rising number, as in `iteration 7`.
    optimizer,      ///< Each ends with an optimizer's step.
    launch_period,  ///< The launches repeat, and each period is a step.
};

} // namespace runlens
