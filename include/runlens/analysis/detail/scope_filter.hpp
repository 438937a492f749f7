#pragma once

// A scope, resolved against one trace.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <optional>
#include <vector>

namespace runlens::detail {

/// The time from which a window is measured.
nanoseconds first_event_start(trace const& source);

class scope_filter {
public:
    scope_filter(trace const& source, trace_scope const& scope, step_index const& steps);

    /// The part of `span` that lies in the window; of no length, if none does.
    [[nodiscard]] interval clip(interval span) const;

    /// Whether something that the host did at `time` is in scope.
    [[nodiscard]] bool admits(nanoseconds time) const {
        return meets_window({time, time}) && admits_launch_at(time);
    }

    [[nodiscard]] bool admits(trace const& source, device_event const& work) const;

    /// Whether the event passes the tests of steps and annotation, wherever the window is.
    [[nodiscard]] bool admits_launch_of(trace const& source, device_event const& work) const;

private:
    [[nodiscard]] bool meets_window(interval span) const;

    [[nodiscard]] bool admits_launch_at(nanoseconds time) const;

    std::optional<std::vector<interval>> launches_;
    std::optional<interval> window_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/scope_filter.ipp>
#endif
