#pragma once

/// @file
/// Makes a trace from events, in any order. Every reader fills one of these.

#include <runlens/core/diagnostic.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time_interval.hpp>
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
    role_set roles{}; ///< Roles are not guessed from the name, so a step must be given its role.
    /// A device event's launch is the `runtime_call` that has the same id.
    std::optional<std::int64_t> correlation{};
    std::int64_t device = 0; ///< Matters only for device work.
    std::int64_t stream = 0; ///< Matters only for device work, and is unique within the device.
    std::optional<std::int64_t> step_number{}; ///< Without one, steps are numbered in order.
    /// For a copy or its launch. A negative size is ignored.
    std::optional<std::int64_t> copied_bytes{};
    /// Lets the event be matched with those of other ranks.
    std::optional<collective_details> collective{};
    std::string_view category{}; ///< Kept for readers of the trace; analyses go by `kind`.
};

/// Add tracks and then their events, and call `finish` once to get the trace.
class trace_builder {
public:
    /// `source` names the trace in messages. Past one of the options' limits, a call throws.
    explicit trace_builder(std::string source, read_options options = {})
        : draft_{{.source = std::move(source)}, std::move(options)} {}

    /// States the rank, which beats any in the file's name. A negative figure is an error.
    void set_rank(std::int64_t rank, std::optional<std::int64_t> world_size = {});

    /// The id of `text` in the trace's symbols, for the fields of `collective_details`.
    symbol intern(std::string_view text) { return detail::intern_checked(draft_, text); }

    /// A thread of the host, or a stream of a device. Host ranges nest within their track.
    std::uint32_t add_track(std::string_view process, std::string_view thread);

    /// Gives its row. An event that ends before it starts, or lies beyond `greatest_time`, is left
    /// out with a diagnostic, and gives `no_event`; so does a Python frame that is not wanted.
    event_row add_event(new_event const& event);

    /// For what the reader skipped, repaired or guessed.
    void add_diagnostic(diagnostic found) { draft_.store.diagnostics.push_back(std::move(found)); }

    /// Orders the device events and finds their launches. In strict mode, throws the first
    /// diagnostic.
    [[nodiscard]] trace finish() &&;

    /// For runlens' own readers, and no part of the interface.
    /// @private
    detail::trace_draft& draft() { return draft_; }

private:
    [[noreturn]] void refuse(char const* why) const;

    bool is_kept(new_event const& event);

    detail::trace_draft draft_;
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/trace_builder.ipp>
#endif
