#pragma once

/// @file
/// How near each operator, and the whole step, comes to what the hardware can do.
/// docs/definitions.md gives the method.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/device/device_peaks.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/number_format.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// Which of the device's peaks sets an operator's least time.
enum class bounded_by {
    compute, ///< The arithmetic takes longer than moving the bytes does.
    memory   ///< Moving its bytes takes at least as long as its arithmetic.
};

/// The calls of one operator with one shape and format. Figures are totals over the calls.
struct operator_efficiency {
    /// The time of the calls' device events, or the host's in a trace that has none.
    nanoseconds total_ns = 0;
    std::int64_t calls = 0; ///< The other figures are totals or rates over this many calls.
    /// The number of arithmetic operations; unknown where they cannot be worked out.
    std::optional<std::int64_t> flops{};
    /// An estimate of what is read and written; unknown where there can be none.
    std::optional<std::int64_t> bytes{};
    /// The rate is in 10^12 a second, of the operations that a causal mask leaves.
    std::optional<double> tflops{};
    std::optional<double> gbps{}; ///< `bytes` over the time, in 10^9 a second.
    /// The least time that the device's peaks allow, over the time taken. Cache can take it past 1.
    std::optional<double> roofline_share{};
    std::optional<bounded_by>
        bound{}; ///< The peak that limits the calls. Known whenever `roofline_share` is.
    std::optional<nanoseconds> saving_ns{}; ///< If it reached a realistic share.
    /// Calls of different categories never share a row.
    kernel_category category = kernel_category::other;
    std::optional<number_format>
        dtype{}; ///< The number format, which chooses the peak that the calls are held against.
    /// Of a product: whether its rows are a multiple of 8 (16 bytes).
    std::optional<bool> aligned{};
    std::string name{}; ///< The kernel's, for one that no operator launched.
    /// The inputs' sizes, where the trace records them.
    std::optional<std::string> shapes{};
};

/// Of all that is in scope. A kind is unknown if one of its operators has an unknown count.
struct operation_counts {
    /// The arithmetic operations in matrix products.
    std::optional<std::int64_t> matmul{};
    std::optional<std::int64_t>
        convolution{}; ///< Forward and backward; a multiply-add counts as two.
    /// The arithmetic operations in attention, before any causal mask.
    std::optional<std::int64_t> attention{};
};

/// How much of the hardware's arithmetic the work in scope uses.
struct step_utilization {
    /// The rate is in 10^12 operations a second for one device, over the whole steps, or without
    /// steps over its span. It is unknown if `counted_share` is below 0.9.
    std::optional<double> tflops{};
    /// The share of the peak that `tflops` is; also unknown if a peak is.
    std::optional<double> peak_share{};
    /// Of the time in products, convolutions and attention, that whose operations are known.
    std::optional<double> counted_share{};
    /// Of all computation, the time whose operations or bytes are known.
    std::optional<double> modelled_share{};
    device_peaks peaks{}; ///< The figures are held against these.
};

/// All that `measure_efficiency` finds in one trace.
struct efficiency_report {
    std::vector<operator_efficiency> operators{}; ///< Greatest time first.
    operation_counts flops{};       ///< The arithmetic operations by kind, summed over devices.
    step_utilization utilization{}; ///< Idle time counts against it, as it does not in `operators`.
};

/// Counts need a trace recorded with `record_shapes`, or an XPlane profile. In a trace with no
/// device events, the rows are the host's products, convolutions and attention.
efficiency_report measure_efficiency(trace_context const& context, call_tree const& tree);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/efficiency.ipp>
#endif
