#pragma once

/// @file
/// Every analysis reads its trace through a context.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/call_tree.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace runlens {
namespace detail {

struct interpreted_trace;

} // namespace detail

/// A trace with the options of an analysis. Every analysis takes one, and a plain `trace` converts
/// to it. Make one yourself to set options, to share what it works out among several analyses, or
/// to write an analysis that honours the options. The trace must outlive it.
///
/// A context works out what events mean as that is needed, so it must not be used by two threads at
/// once. Give each thread its own; they may share the trace.
class trace_context {
public:
    /// Picks out the device events in scope. It is implicit, so that a trace can stand in for it.
    trace_context(trace const& source, analysis_options options = {});

    /// Shares the trace's ownership, as its copies do.
    trace_context(std::shared_ptr<trace const> source, analysis_options options);

    /// The copy goes on by itself, and so can go to another thread.
    trace_context(trace_context const& other);
    /// Takes over what `other` has worked out.
    trace_context(trace_context&& other) noexcept = default;

    /// Gives the whole trace, whatever the scope.
    [[nodiscard]] trace const& source() const;

    /// Gives the context's own copy, which never changes.
    [[nodiscard]] analysis_options const& options() const;

    /// Those in scope, by device and then by start.
    [[nodiscard]] std::span<device_event const> device_events() const;

    /// As much of the event as the window holds.
    [[nodiscard]] interval span_of(device_event const& work) const;

    /// By the built-in rules and those of the options.
    [[nodiscard]] kernel_type type_of(device_event const& work) const;

    /// The number of the step that launched the event, if one did.
    [[nodiscard]] std::optional<std::int64_t> step_of(device_event const& work) const;

    /// For runlens' own analyses, and no part of the interface.
    /// @private
    [[nodiscard]] detail::interpreted_trace const& interpreted() const { return *interpreted_; }

private:
    std::shared_ptr<trace const> owned_;
    std::shared_ptr<detail::interpreted_trace> interpreted_;
};

/// Of the whole trace, whatever the scope.
call_tree build_call_tree(trace_context const& context);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/trace_context.ipp>
#endif
