#pragma once

// The distributions that verdicts rest on. Boost.Math is slow to compile, so only the bodies
// include it. An argument that a distribution does not take gives NaN, which is below no error
// rate.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>

namespace runlens::detail {

/// The chance of `successes` or more in `trials`, each with chance `p`.
double binomial_tail(std::int64_t successes, std::int64_t trials, double p);

/// The chance that Student's t exceeds `t`, which may be infinite.
double student_tail(double t, double degrees_of_freedom);

/// The t whose `student_tail` is `chance`.
double student_point(double chance, double degrees_of_freedom);

/// The chance that Fisher's F exceeds `ratio`, which may be infinite.
double fisher_tail(double ratio, double degrees_above, double degrees_below);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/detail/distributions.ipp>
#endif
