#pragma once

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/timeline_lanes.hpp>
#include <runlens/analysis/timeline.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/trace/interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

constexpr slice_kind slice_kind_of(kernel_type type) {
    switch (type) {
    case kernel_type::communication:
        return slice_kind::communication;
    case kernel_type::memory:
        return slice_kind::memory;
    case kernel_type::computation:
        break;
    }
    return slice_kind::computation;
}

/// Without steps, a sketch is of all device events; without those, of all the host's.
inline interval span_without_steps(interpreted_trace const& facts) {
    std::optional<interval> span;
    for (auto const& work : facts.events) {
        widen(span, interval_at(facts.source, work.row));
    }
    for (event_row row = 0; facts.events.empty() && row < event_count(facts.source); ++row) {
        if (is_host_range(facts.source.events.kind[row])) {
            widen(span, interval_at(facts.source, row));
        }
    }
    return span.value_or(interval{});
}

/// A sketch has one lane for all levels of a thread. A range that would take up half of the picture
/// gives way to what it holds.
inline std::vector<event_lane> with_flat_threads(std::vector<event_lane> lanes,
                                                 interpreted_trace const& facts, interval span) {
    auto const is_shown = [&](lane_slice const& slice) {
        auto const row = static_cast<event_row>(slice.subject);
        auto const activity = facts.activity_in(row).kind;
        return activity != idle_cause::untraced_code &&
               (activity == idle_cause::data_loader || length(slice.span) <= length(span) / 2 ||
                facts.source.events.kind[row] == event_kind::runtime_call);
    };
    std::vector<event_lane> flat;
    for (auto& lane : lanes) {
        if (lane.kind != lane_kind::host) {
            lane.name = fmt::format("device {} {}", lane.device, lane.name);
            flat.push_back(std::move(lane));
            continue;
        }
        if (lane.depth == 0) {
            flat.push_back({lane.kind, lane.name});
        }
        std::ranges::copy_if(lane.slices, std::back_inserter(flat.back().slices), is_shown);
    }
    return flat;
}

/// The parts of `slices` that lie in `span` and under no slice that began sooner.
inline std::vector<lane_slice> uncovered_parts(std::vector<lane_slice> slices, interval span) {
    std::ranges::stable_sort(slices, {}, [](lane_slice const& slice) { return slice.span.start; });
    std::vector<lane_slice> parts;
    for (auto const& slice : slices) {
        interval const part{std::max(slice.span.start, span.start),
                            std::min(slice.span.end, span.end)};
        if (part.start < part.end) {
            parts.push_back({part, slice.subject});
            span.start = part.end;
        }
    }
    return parts;
}

inline timeline_lane sketch_lane(event_lane const& lane, interpreted_trace const& facts,
                                 interval span) {
    constexpr nanoseconds columns = 400;
    constexpr std::size_t longest_name = 80;
    timeline_lane sketch{lane.name};
    auto const add = [&](lane_slice const& run) {
        auto& slice = sketch.slices.emplace_back(
            timeline_slice{run.span.start - span.start, length(run.span), run.busy, run.events});
        if (lane.kind == lane_kind::host) {
            slice.name =
                fit(name_at(facts.source, static_cast<event_row>(run.subject)), longest_name);
        } else {
            slice.kind = slice_kind_of(facts.type_of(facts.events[run.subject].row));
            slice.name = fit(facts.short_name_at(facts.events[run.subject].row), longest_name);
        }
    };
    for_each_joined(uncovered_parts(lane.slices, span), {.grain = length(span) / columns}, add);
    return sketch;
}

} // namespace detail

RUNLENS_INLINE timeline_sketch sketch_timeline(trace_context const& context) {
    constexpr std::size_t most_threads = 3;
    constexpr std::size_t most_streams = 12;
    auto const& facts = context.interpreted();
    auto const* const step = facts.steps.typical();
    auto const span = step != nullptr ? step->time : span_without_steps(facts);
    auto all = lanes_of(facts, {span, most_threads, most_streams});
    timeline_sketch sketch{
        .step = step != nullptr ? std::optional{step->number} : std::nullopt,
        .span_ns = length(span),
        .lanes_left_out = static_cast<std::int64_t>(all.threads_left_out + all.streams_left_out)};
    for (auto const& lane : with_flat_threads(std::move(all.lanes), facts, span)) {
        if (auto drawn = sketch_lane(lane, facts, span); !drawn.slices.empty()) {
            sketch.lanes.push_back(std::move(drawn));
        }
    }
    return sketch;
}

} // namespace runlens
