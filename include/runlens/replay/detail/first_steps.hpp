#pragma once

// A replay holds every rank at once, so a large job is replayed from its first steps alone.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>

namespace runlens::detail {

template <class Value>
row_table<Value> without_discarded(row_table<Value> const& table, trace const& source) {
    row_table<Value> kept;
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
        if (source.events.kind[table.rows[i]] != event_kind::discarded) {
            kept.append(table.rows[i], table.values[i]);
        }
    }
    return kept;
}

/// The trace as if the profiler had stopped once the host reached `end`.
inline trace trace_until(trace source, nanoseconds end) {
    auto const discard = [&](event_row row) {
        source.events.kind[row] = event_kind::discarded;
        source.roles[row] = {};
    };
    for (event_row row = 0; row < event_count(source); ++row) {
        if (source.events.start[row] >= end && !is_device_work(source.events.kind[row])) {
            discard(row);
        }
    }
    std::erase_if(source.device_events, [&](device_event const& work) {
        bool const is_later =
            source.events.start[work.launch != no_event ? work.launch : work.row] >= end;
        if (is_later) {
            discard(work.row);
        }
        return is_later;
    });
    source.collectives = without_discarded(source.collectives, source);
    source.stream_waits = without_discarded(source.stream_waits, source);
    source.internal.step_numbers = without_discarded(source.internal.step_numbers, source);
    source.internal.batches = without_discarded(source.internal.batches, source);
    return source;
}

/// Nothing if the trace has no more than `count` steps, and those up to the last that the user
/// chose. Steps that are found from what repeats might be found otherwise in a part, so such a
/// trace stays whole too.
inline std::optional<trace> first_steps_of(interpreted_trace const& facts, std::size_t count) {
    auto const& steps = facts.steps.ranges();
    auto const source = facts.steps.source();
    if (steps.size() <= count || source == step_source::numbered_range ||
        source == step_source::launch_period) {
        return std::nullopt;
    }
    auto const& chosen = facts.options.scope.steps;
    while (count < steps.size() && !chosen.empty() &&
           steps[count].number <= *std::ranges::max_element(chosen)) {
        ++count;
    }
    return count < steps.size() ? std::optional{trace_until(facts.source, steps[count].span.start)}
                                : std::nullopt;
}

} // namespace runlens::detail
