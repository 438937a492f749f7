#pragma once

/// @file
/// Makes a trace from events, in any order. Every reader fills one of these.

#include <runlens/core/detail/redaction/trees.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/trace/detail/device_index.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace runlens {

/// The builder copies the text, less any secret in it.
struct new_event {
    std::string_view name{}; ///< The name of device work decides its `kernel_type`.
    interval span{};         ///< Any origin will do, if all the trace's events share it.
    /// Device work needs a kind for which `is_device_work` holds.
    event_kind kind = event_kind::annotation;
    std::uint32_t track = 0; ///< From `trace_builder::add_track`.
    role_set roles{}; ///< They are not guessed from the name, so a step must be given its role.
    /// A device event's launch is the `runtime_call` that has the same id.
    std::optional<std::int64_t> correlation{};
    std::int64_t device = 0; ///< It matters only for device work.
    std::int64_t stream = 0; ///< It matters only for device work, and is unique within the device.
    std::optional<std::int64_t> step_number{}; ///< Without one, steps are numbered in order.
    /// It is for a copy or its launch. A negative size is ignored.
    std::optional<std::int64_t> copied_bytes{};
    /// It lets the event be matched with those of other ranks.
    std::optional<collective_details> collective{};
    std::string_view category{}; ///< It is kept for readers of the trace; analyses go by `kind`.
};

/// Add tracks and then their events, and call `finish` once to get the trace.
class trace_builder {
public:
    /// `source` names the trace in messages. Past one of the options' limits, a call throws.
    explicit trace_builder(std::string source, read_options options = {})
        : draft_{{.source = std::move(source)}, std::move(options)} {}

    /// States the rank, which beats any in the file's name. A negative figure is an error.
    void set_rank(std::int64_t rank, std::optional<std::int64_t> world_size = {}) {
        if (rank < 0 || world_size.value_or(0) < 0) {
            refuse("a rank or a world size is negative");
        }
        draft_.store.rank = rank;
        draft_.store.world_size = world_size;
    }

    /// The id of `text` in the trace's symbols, for the fields of `collective_details`.
    symbol intern(std::string_view text) { return detail::intern_checked(draft_, text); }

    /// A thread of the host, or a stream of a device. Host ranges nest within their track.
    std::uint32_t add_track(std::string_view process, std::string_view thread) {
        auto& tracks = draft_.store.tracks;
        tracks.push_back({.pid = intern(process), .tid = intern(thread)});
        return static_cast<std::uint32_t>(tracks.size() - 1);
    }

    /// Gives its row. An event that ends before it starts, or lies beyond `greatest_time`, is left
    /// out with a diagnostic, and gives `no_event`; so does a Python frame that is not wanted.
    event_row add_event(new_event const& event) {
        auto& store = draft_.store;
        if (event.track >= store.tracks.size()) {
            refuse("an event's track must come from add_track");
        }
        if (!is_kept(event)) {
            return no_event;
        }
        detail::count_record(draft_);
        auto const row = event_count(store);
        detail::append_row(store, {event.span, intern(event.name), intern(event.category),
                                   event.track, event.kind, event.correlation});
        store.roles.push_back(event.roles);
        if (is_device_work(event.kind)) {
            store.device_events.push_back(
                {.row = row, .device = event.device, .stream = event.stream});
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

    /// For what the reader skipped, repaired or guessed.
    void add_diagnostic(diagnostic found) { draft_.store.diagnostics.push_back(std::move(found)); }

    /// Orders the device events and finds their launches. In strict mode, throws the first
    /// diagnostic.
    [[nodiscard]] trace finish() && {
        auto& store = draft_.store;
        draft_.log.move_to(std::nullopt);
        detail::index_device_events(store, draft_.options.clip_overruns, draft_.log);
        detail::redact_members(store.metadata, {.kind = detail::text_kind::label});
        auto const& noted = draft_.log.diagnostics();
        store.diagnostics.insert(store.diagnostics.end(), noted.begin(), noted.end());
        if (draft_.options.strict) {
            throw_if_any(store.diagnostics);
        }
        return std::move(store);
    }

    /// For runlens' own readers, and no part of the interface.
    /// @private
    detail::trace_draft& draft() { return draft_; }

private:
    [[noreturn]] void refuse(char const* why) const {
        throw error{error_code::invalid_argument, why, {.file = draft_.store.source}};
    }

    bool is_kept(new_event const& event) {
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

    detail::trace_draft draft_;
};

} // namespace runlens
