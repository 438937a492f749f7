#pragma once

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/time_interval.hpp>

#include <optional>
#include <vector>

namespace runlens::detail {

/// A rough figure for what `with_stack` and `record_shapes` cost the threads that launch work,
/// while they do so. Each costs a microsecond or two for each event.
inline nanoseconds estimate_profiler_overhead(interpreted_trace const& facts) {
    constexpr nanoseconds per_python_frame = 1500;
    constexpr nanoseconds per_operator_with_shapes = 1000;
    auto const& source = facts.source;
    std::vector<bool> launches(source.tracks.size());
    std::optional<interval> launching;
    for (auto const& work : facts.events) {
        if (work.launch != no_event) {
            launches[source.events.track[work.launch]] = true;
            widen(launching, interval_at(source, work.launch));
        }
    }
    auto const* const flag = source.metadata.if_contains("record_shapes");
    bool const has_shapes = flag != nullptr && *flag == 1;
    nanoseconds overhead = 0;
    for (event_row row = 0; launching && row < event_count(source); ++row) {
        auto const kind = source.events.kind[row];
        bool const costs =
            kind == event_kind::python_frame || (kind == event_kind::host_operator && has_shapes);
        if (costs && launches[source.events.track[row]] &&
            source.events.start[row] >= launching->start &&
            source.events.start[row] < launching->end) {
            overhead +=
                kind == event_kind::python_frame ? per_python_frame : per_operator_with_shapes;
        }
    }
    return overhead;
}

} // namespace runlens::detail
