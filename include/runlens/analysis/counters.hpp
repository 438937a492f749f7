#pragma once

/// @file
/// CUPTI's hardware counters, which a trace holds as one `cuda_profiler_range` for each kernel.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/trace_context.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A row holds the counters of the kernels that share an operator, and perhaps a name.
struct counter_totals {
    std::int64_t count = 0; ///< Of kernels.
    /// The innermost. Unknown if the ranges and the launches differ in number, as they pair by
    /// order.
    std::optional<std::string> operator_name{};
    std::optional<std::string> kernel{}; ///< Absent in the totals by operator.
    /// Each is summed over the kernels, but a rate, a ratio or a percentage is their mean.
    std::map<std::string, double> counters{};
};

/// Chooses the rows of `hardware_counters`.
enum class counter_grouping {
    by_kernel,  ///< Each pair of an operator and a kernel has a row.
    by_operator ///< All the kernels of an operator share a row.
};

/// Most kernels first.
std::vector<counter_totals> hardware_counters(counter_grouping grouping,
                                              trace_context const& context, call_tree const& tree);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/counters.ipp>
#endif
