#pragma once

// A trace while it is being filled. `trace_builder` is its public face; the Chrome reader, which
// must add millions of events a second, works on it directly with symbols that it has cached.

#include <runlens/core/detail/redaction/redact_text.hpp>
#include <runlens/core/detail/unicode.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace runlens::detail {

struct trace_draft {
    trace store;
    read_options options;
    trace_log log{store.source};
    std::size_t records = 0;
};

struct new_row {
    interval span;
    symbol name;
    symbol category;
    std::uint32_t track;
    event_kind kind;
    std::optional<std::int64_t> correlation;
};

inline void check_record_count(trace_draft const& draft) {
    auto const most = std::min<std::size_t>(draft.options.limits.events_per_trace, no_event);
    if (draft.records > most) {
        throw_past_limit("events_per_trace", most, draft.log.here());
    }
}

/// Counts one event or flow point against the limit.
inline void count_record(trace_draft& draft) {
    ++draft.records;
    check_record_count(draft);
}

/// Every text of a trace comes through here, so no result can show a secret in a name.
[[gnu::noinline]] inline symbol intern_checked(trace_draft& draft, std::string_view text) {
    if (auto const most = draft.options.limits.string_bytes; text.size() > most) {
        throw_past_limit("string_bytes", most, draft.log.here());
    }
    if (auto const known = draft.store.symbols.find(text)) {
        return *known;
    }
    auto const next_id = draft.store.symbols.size();
    auto const id = draft.store.symbols.intern(redact_text(text, text_kind::label));
    if (id == next_id && !is_valid_utf8(text)) {
        draft.log.note(trace_fault::invalid_utf8);
    }
    return id;
}

/// Arguments must be appended in the order of their rows.
inline void append_argument(trace& target, event_row row, symbol key, bool is_text,
                            std::int64_t value) {
    target.arguments.row.push_back(row);
    target.arguments.key.push_back(key);
    target.arguments.is_text.push_back(is_text);
    target.arguments.value.push_back(value);
}

/// Each doubling copies the columns to fresh pages, which costs more than filling them does. Room
/// that is never used costs only addresses, so a trace that is not tiny skips six doublings.
[[gnu::noinline]] inline void make_room(event_table& events) {
    constexpr std::size_t rows = std::size_t{1} << 18U;
    for_each_field(events, [&](std::string_view, auto& column) { column.reserve(rows); });
}

inline void append_row(trace& target, new_row const& row) {
    constexpr std::size_t tiny_trace = 4096;
    auto& events = target.events;
    if (events.start.size() == tiny_trace) {
        make_room(events);
    }
    events.start.push_back(row.span.start);
    events.duration.push_back(length(row.span));
    events.name.push_back(row.name);
    events.category.push_back(row.category);
    events.track.push_back(row.track);
    events.kind.push_back(row.kind);
    if (row.correlation) {
        target.correlations.row.push_back(event_count(target) - 1);
        target.correlations.id.push_back(*row.correlation);
    }
}

} // namespace runlens::detail
