#pragma once

// The one list of views. The tool's help, what is kept while a trace is read, and what is worked
// out follow from a view's row; its JSON, text and CSV follow by reflection from the field that it
// fills.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/job/trace_view.hpp>
#include <runlens/trace/read_options.hpp>

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

namespace runlens::detail {

/// What a reader must keep for a view. A call tree needs the links.
struct view_needs {
    bool shapes = false;
    bool links = false;
    bool allocations = false;
};

struct view_row {
    trace_view view{};
    std::string_view help{};
    /// Null for a view that every summary has.
    void (*fill)(rank_summary&, trace_context const&) = nullptr;
    view_needs needs{};
};

inline constexpr auto view_list = std::to_array<view_row>({
    {trace_view::devices, "Each device's compute, exposed communication, copies and idle time"},
    {trace_view::kernel_types, "Computation, communication and memory"},
    {trace_view::kernels, "Device events by name"},
    {trace_view::steps, "Each step's time and its parts"},
    {trace_view::waits, "Each rank's waiting in collectives, and its clock"},
    {trace_view::collectives, "Time, bytes and bandwidth by group, kind and size"},
    {trace_view::idle, "Every idle nanosecond, by cause",
     [](rank_summary& out, trace_context const& in) { out.idle = idle_ledger(in); }},
    {trace_view::gaps, "The longest idle gaps",
     [](rank_summary& out, trace_context const& in) { out.gaps = longest_gaps(in); }},
    {trace_view::streams, "Each stream's work and pauses",
     [](rank_summary& out, trace_context const& in) { out.streams = stream_table(in); }},
    {trace_view::operators,
     "Device time by operator",
     [](rank_summary& out, trace_context const& in) {
         out.operators = device_time_by(code_grouping::by_operator, in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::shapes,
     "The same, by input shapes too",
     [](rank_summary& out, trace_context const& in) {
         out.shapes =
             device_time_by(code_grouping::by_operator_and_shape, in, in.interpreted().tree());
     },
     {.shapes = true, .links = true}},
    {trace_view::annotations,
     "Device time by annotation",
     [](rank_summary& out, trace_context const& in) {
         out.annotations =
             device_time_by(code_grouping::by_annotation, in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::modules,
     "Device time by module",
     [](rank_summary& out, trace_context const& in) {
         out.modules = device_time_by(code_grouping::by_module, in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::module_classes,
     "The same, by the modules' class",
     [](rank_summary& out, trace_context const& in) {
         out.module_classes =
             device_time_by(code_grouping::by_module_class, in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::lines,
     "Host and device time by your own functions' files and lines",
     [](rank_summary& out, trace_context const& in) { out.lines = time_by_line(in); },
     {.links = true}},
    {trace_view::phases,
     "Forward, backward and optimizer",
     [](rank_summary& out, trace_context const& in) {
         out.phases = device_time_by_phase(in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::origins,
     "The operators that launched each kernel",
     [](rank_summary& out, trace_context const& in) {
         out.origins = kernel_origins(in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::launches, "What launching costs, by call",
     [](rank_summary& out, trace_context const& in) { out.launches = launch_table(in); }},
    {trace_view::queues, "How far the host keeps ahead of each device",
     [](rank_summary& out, trace_context const& in) { out.queues = queue_table(in); }},
    {trace_view::copies, "Count, bytes and bandwidth by kind",
     [](rank_summary& out, trace_context const& in) { out.copies = copy_table(in); }},
    {trace_view::memory,
     "Peak allocation",
     [](rank_summary& out, trace_context const& in) { out.memory = peak_memory(in); },
     {.allocations = true}},
    {trace_view::sequences,
     "Runs of kernels that recur",
     [](rank_summary& out, trace_context const& in) {
         out.sequences = frequent_sequences(in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::counters,
     "Hardware counters by kernel",
     [](rank_summary& out, trace_context const& in) {
         out.counters = hardware_counters(counter_grouping::by_kernel, in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::operator_counters,
     "The same, by operator",
     [](rank_summary& out, trace_context const& in) {
         out.operator_counters =
             hardware_counters(counter_grouping::by_operator, in, in.interpreted().tree());
     },
     {.links = true}},
    {trace_view::time_sinks, "The time that findings are made from"},
    {trace_view::host_ranges, "The host's own time by range",
     [](rank_summary& out, trace_context const& in) { out.host_ranges = host_time_by_range(in); }},
    {trace_view::host_phases, "The same, by phase",
     [](rank_summary& out, trace_context const& in) { out.host_phases = host_time_by_phase(in); }},
    {trace_view::categories, "Products, attention, elementwise kernels and so on"},
    {trace_view::efficiency,
     "Each operator's rate against the device's peaks",
     [](rank_summary& out, trace_context const& in) {
         auto report = measure_efficiency(in, in.interpreted().tree());
         out.efficiency = std::move(report.operators);
         out.flops = report.flops;
         out.utilization = std::move(report.utilization);
     },
     {.shapes = true, .links = true}},
    {trace_view::serving, "A server's prefill and decode, with tokens a second"},
});

static_assert(std::ranges::equal(view_list, enumerators<trace_view>, {}, &view_row::view,
                                 [](auto const& named) { return named.first; }),
              "every trace_view needs a row here, in the same order");

inline void fill_views(rank_summary& summary, trace_context const& context,
                       std::set<trace_view> const& views) {
    for (auto const& row : view_list) {
        if (row.fill != nullptr && views.contains(row.view)) {
            row.fill(summary, context);
        }
    }
}

/// `options`, less what none of `views` uses.
inline read_options reading_for(std::set<trace_view> const& views, read_options options) {
    auto const is_needed = [&](bool view_needs::*need) {
        return std::ranges::any_of(view_list, [&](view_row const& row) {
            return row.needs.*need && views.contains(row.view);
        });
    };
    options.keep_shapes = options.keep_shapes && is_needed(&view_needs::shapes);
    options.keep_links = options.keep_links && is_needed(&view_needs::links);
    options.keep_allocations = options.keep_allocations && is_needed(&view_needs::allocations);
    return options;
}

} // namespace runlens::detail
