#pragma once

/// @file
/// A record stores its picture of one step in this form.

#include <runlens/format/representation.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace runlens {

/// A slice's `kernel_type`, or that the slice is the host's.
enum class slice_kind {
    computation,   ///< Kernels other than copies, sets and collectives.
    communication, ///< The device was in a collective or another transfer.
    memory,        ///< The device was copying or setting memory.
    host           ///< A thread was in an operator, a call or an annotation.
};

/// One event, or a run of events too short to tell apart, under the name of the longest.
struct timeline_slice {
    nanoseconds start_ns = 0;           ///< From the start of the timeline.
    nanoseconds duration_ns = 0;        ///< From the first event's start to the last one's end.
    nanoseconds busy_ns = 0;            ///< The duration, less the pauses between its events.
    std::int64_t events = 1;            ///< Above 1 where short events were merged.
    slice_kind kind = slice_kind::host; ///< The kind of the longest event.
    std::string name{};                 ///< Cut to 80 characters. A kernel has its short name.
};

/// A lane is one thread of the host, or one stream of a device.
struct timeline_lane {
    std::string name{};                   ///< Such as `thread 7` or `device 0 stream 7`.
    std::vector<timeline_slice> slices{}; ///< In order of time, with no overlap.
};

/// One step of one trace, small enough to store and to draw.
struct timeline_sketch {
    std::optional<std::int64_t> step{}; ///< Without steps, it is of the whole trace.
    nanoseconds span_ns = 0;            ///< Every slice lies between 0 and this.
    /// The 3 busiest threads come first, and then the 12 busiest streams.
    std::vector<timeline_lane> lanes{};
    std::int64_t lanes_left_out = 0; ///< The least busy.
};

/// There are thousands of slices, so each is stored as a list of its fields.
template <>
struct representation<timeline_slice> {
    /// The fields, in the order of their declaration.
    using list =
        std::tuple<nanoseconds, nanoseconds, nanoseconds, std::int64_t, slice_kind, std::string>;

    /// Loses nothing of the slice.
    static list to(timeline_slice const& slice) {
        return {slice.start_ns, slice.duration_ns, slice.busy_ns,
                slice.events,   slice.kind,        slice.name};
    }
    /// Undoes `to`.
    static timeline_slice from(list const& fields) {
        auto const& [start, duration, busy, events, kind, name] = fields;
        return {start, duration, busy, events, kind, name};
    }
};

} // namespace runlens
