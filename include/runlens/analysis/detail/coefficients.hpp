#pragma once

// Every number that predictions take from outside the trace, with its origin.
// `benchmarks/run.sh fit_coefficients FOLDER` works out the fitted ones again.

#include <runlens/core/detail/build_mode.hpp>

namespace runlens::detail::coefficients {

// What PyTorch's profiler adds to the host for each event, in times of a quick operator, so that it
// holds on hosts of any speed. Measured by benchmarks/profiler_cost.py, with PyTorch 2.5. What
// CUPTI adds to a launch is not measured, and not taken out.
inline constexpr double per_operator = 1.4;
inline constexpr double per_operator_with_shapes = 1.9;
inline constexpr double per_python_frame = 0.8;

/// The nanoseconds that a kernel takes however little it does. Fitted: the median, over 18 public
/// traces, of the shortest kernel's mean.
inline constexpr double shortest_kernel = 2500;

/// Assumed: a kernel of fewer nanoseconds fills no GPU, so peaks do not tell its time on another.
inline constexpr double shortest_on_roofline = 10'000;

/// The operations for each element that a product reads or writes, where the trace has no shapes.
/// Fitted: the median over 11 public traces with shapes, which range from 9 to 5,000.
inline constexpr double usual_intensity = 310;

/// From autocast's rules: a layer casts its input, its weight and the gradients of both, and has
/// three products.
inline constexpr double casts_per_product = 4.0 / 3;

/// Assumed: the most eager kernels that the compiler joins into one.
inline constexpr int kernels_per_fusion = 8;

/// From the source of PyTorch's Adam: an unfused kernel passes over two or three tensors, and the
/// fused one reads four and writes three.
inline constexpr double tensors_per_optimizer_kernel = 2.5;
inline constexpr double tensors_of_fused_optimizer = 7;

/// The real speed-up is the predicted one to some power. Fitted: the interval that holds four in
/// five new pairs, by the real pairs of benchmarks/real_pairs.py.
inline constexpr double least_power = 0.62;
inline constexpr double most_power = 1.24;

} // namespace runlens::detail::coefficients
