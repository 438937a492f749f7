#pragma once

/// @file
/// Which code the device's time belongs to. Times are sums of durations, so events that overlap
/// each count in full. Each function takes the call tree, which is worth building only once.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// Which host ranges `device_time_by` charges device time to.
enum class code_grouping {
    by_operator,           ///< Each operator name has a row.
    by_operator_and_shape, ///< An operator has a row for each set of input shapes.
    by_annotation,  ///< Each name that the program gave a range has a row; all steps share one.
    by_module,      ///< Each of the model's modules has a row.
    by_module_class ///< `Linear_0` and `Linear_1` share the row `Linear`.
};

/// A row holds the device time of all host ranges of one name, summed over devices.
struct code_time {
    /// Launched with no other range of the grouping in between. These add up to all device time.
    nanoseconds own_ns = 0;
    /// Launched anywhere inside. A range inside another of its name counts once.
    nanoseconds inclusive_ns = 0;
    /// Spent later, by the backward operators of the operators inside.
    nanoseconds backward_ns = 0;
    /// The number of ranges that are in scope, or that launched work which is.
    std::int64_t calls = 0;
    std::int64_t device_events = 0; ///< The number of events that make up `own_ns`.
    /// `(none)` for the events in no such range; `(graph: matmul)` and the like for those of a
    /// graph.
    std::string name{};
    /// The inputs' sizes are known only when grouping by shape.
    std::optional<std::string> shapes{};
};

/// A row holds the runs of one kernel that one pair of operators launched.
struct kernel_origin {
    nanoseconds total_ns = 0; ///< The durations of those events, summed over devices.
    std::int64_t count = 0;   ///< The number of device events, not launches.
    /// This is the outermost operator around the launch, if there is one.
    std::optional<std::string> outer_operator{};
    std::optional<std::string> inner_operator{}; ///< This is the innermost, which may be the same.
    std::string kernel{}; ///< The name is short if `analysis_options::short_names` is set.
};

/// Operators come by own time, annotations and modules by inclusive time. Shapes need a trace
/// recorded with `record_shapes`, and modules one recorded `with_stack`.
std::vector<code_time> device_time_by(code_grouping grouping, trace_context const& context,
                                      call_tree const& tree);

/// For each kernel, the operators that launched it. Greatest total first.
std::vector<kernel_origin> kernel_origins(trace_context const& context, call_tree const& tree);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/attribution.ipp>
#endif
