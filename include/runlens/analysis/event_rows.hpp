#pragma once

/// @file
/// A trace's events as flat rows, for the questions that no view answers.

#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace runlens {

/// A kernel, a copy or a set, with what launched it. Its text lives as long as the context.
struct device_event_row {
    std::int64_t event =
        0; ///< The event's row in the trace, which no other event of that trace has.
    std::string_view
        name{}; ///< The full name, or the short one with `analysis_options::short_names`.
    /// The built-in rules and those of the options decide it.
    kernel_type type = kernel_type::computation;
    /// The launching operator's name decides it where it can, else the kernel's.
    kernel_category category = kernel_category::other;
    std::int64_t device = 0;     ///< The id is the one that the trace gives.
    std::int64_t stream = 0;     ///< Stream ids are unique only within a device.
    nanoseconds start_ns = 0;    ///< As the file has it. A window does not cut it.
    nanoseconds duration_ns = 0; ///< The whole duration, whatever the window.
    /// The number of the step that launched it, if one did.
    std::optional<std::int64_t> step{};
    std::optional<std::int64_t> correlation{}; ///< The id that ties the event to its launch.
    std::optional<std::string_view> launch{};  ///< The call's name, such as `cudaLaunchKernel`.
    /// The launch's `host_event_row::event`; all three are unknown without a launch.
    std::optional<std::int64_t> launch_event{};
    /// The launch began then, on the file's own clock.
    std::optional<nanoseconds> launch_start_ns{};
    std::optional<nanoseconds> launch_duration_ns{}; ///< The host spent this long in the launch.
    std::optional<std::string_view> operator_{};     ///< The innermost one around the launch.
    /// The `host_event_row::event` of that operator.
    std::optional<std::int64_t> operator_event{};
    std::optional<std::string_view> shapes{};     ///< Of the operator's inputs.
    std::optional<std::string_view> annotation{}; ///< The innermost one, steps aside.
    std::optional<std::int64_t> bytes{};          ///< Of a copy or a set.
    std::optional<training_phase> phase{};        ///< Unknown where the trace does not tell.
    /// The innermost module and frame of the user's own, in a trace recorded `with_stack`. Backward
    /// work has those of its forward operator.
    std::optional<std::string_view> module{};
    std::optional<std::string_view> file{}; ///< That frame's file.
    std::optional<std::int64_t> line{};     ///< Its function's first line, if that is known.
};

/// A range on a thread of the host. Its text lives as long as the context.
struct host_event_row {
    std::int64_t event =
        0; ///< The event's row in the trace, which no other event of that trace has.
    std::string_view name{};             ///< The full name, never shortened.
    event_kind kind = event_kind::other; ///< A kind for which `is_host_range` holds.
    std::string_view process{};          ///< The process's id as text, and not its name.
    std::string_view thread{};           ///< The thread's id as text, and not its name.
    nanoseconds start_ns = 0;            ///< The start, on the file's own clock.
    nanoseconds duration_ns =
        0; ///< The whole duration, with the ranges inside, whatever the window.
    /// The number of the step in which the range starts, if there is one.
    std::optional<std::int64_t> step{};
    std::optional<std::int64_t> correlation{};  ///< A launch shares this id with its device events.
    std::optional<std::int64_t> parent_event{}; ///< The range around it on its thread.
    /// The sizes of an operator's inputs, where those were recorded.
    std::optional<std::string_view> shapes{};
    nanoseconds device_ns = 0; ///< The sum of the device events in scope that were launched inside.
    std::optional<training_phase> phase{}; ///< Unknown where the trace does not tell.
    /// The innermost module and frame of the user's own, in a trace recorded `with_stack`. Backward
    /// work has those of its forward operator.
    std::optional<std::string_view> module{};
    std::optional<std::string_view> file{}; ///< That frame's file.
    std::optional<std::int64_t> line{};     ///< Its function's first line, if that is known.
};

/// Calls `visit` for each device event in scope, by device and then by start.
void for_each_device_event(trace_context const& context, call_tree const& tree,
                           std::function<void(device_event_row const&)> const& visit);

/// Calls `visit` for each host range that starts in scope, by start.
void for_each_host_event(trace_context const& context, call_tree const& tree,
                         std::function<void(host_event_row const&)> const& visit);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/event_rows.ipp>
#endif
