#pragma once

#include <runlens/core/detail/redaction/find_secrets.hpp>
#include <runlens/core/detail/redaction/trees.hpp>
#include <runlens/core/error.hpp>
#include <runlens/trace/detail/device_index.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace_builder.hpp>

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace runlens {

RUNLENS_INLINE void trace_builder::set_rank(std::int64_t rank,
                                            std::optional<std::int64_t> world_size) {
    if (rank < 0 || world_size.value_or(0) < 0) {
        refuse("a rank or a world size is negative");
    }
    draft_.store.rank = rank;
    draft_.store.world_size = world_size;
}

RUNLENS_INLINE std::uint32_t trace_builder::add_track(std::string_view process,
                                                      std::string_view thread) {
    auto& tracks = draft_.store.tracks;
    tracks.push_back({.pid = intern(process), .tid = intern(thread)});
    return static_cast<std::uint32_t>(tracks.size() - 1);
}

RUNLENS_INLINE event_row trace_builder::add_event(new_event const& event) {
    auto& store = draft_.store;
    if (event.track >= store.tracks.size()) {
        refuse("an event's track must come from add_track");
    }
    if (!is_kept(event)) {
        return no_event;
    }
    detail::count_record(draft_);
    auto const row = event_count(store);
    detail::append_row(store, {event.span, intern(event.name), intern(event.category), event.track,
                               event.kind, event.correlation});
    store.roles.push_back(event.roles);
    if (is_device_work(event.kind)) {
        store.device_events.push_back({.row = row, .device = event.device, .stream = event.stream});
    }
    if (event.step_number) {
        store.internal.step_numbers.append(row, *event.step_number);
    }
    if (event.copied_bytes >= 0) {
        store.internal.copied_bytes.append(row, *event.copied_bytes);
    }
    if (event.collective) {
        store.collectives.append(row, *event.collective);
    }
    return row;
}

RUNLENS_INLINE trace trace_builder::finish() && {
    auto& store = draft_.store;
    draft_.log.move_to(std::nullopt);
    detail::index_device_events(store, draft_.options.clip_overruns, draft_.log);
    boost::json::value metadata = std::move(store.metadata);
    detail::redact_value(metadata, {.kind = detail::text_kind::label});
    store.metadata = std::move(metadata.get_object());
    auto const& noted = draft_.log.diagnostics();
    store.diagnostics.insert(store.diagnostics.end(), noted.begin(), noted.end());
    if (draft_.options.strict) {
        throw_if_any(store.diagnostics);
    }
    return std::move(store);
}

RUNLENS_INLINE void trace_builder::refuse(char const* why) const {
    throw error{error_code::invalid_argument, why, {.file = draft_.store.source}};
}

RUNLENS_INLINE bool trace_builder::is_kept(new_event const& event) {
    if (event.span.end < event.span.start) {
        draft_.log.note(detail::trace_fault::negative_duration);
        return false;
    }
    if (event.span.start < -greatest_time || event.span.end > greatest_time) {
        draft_.log.note(detail::trace_fault::bad_event);
        return false;
    }
    return event.kind != event_kind::python_frame || draft_.options.keep_python_frames;
}

} // namespace runlens
