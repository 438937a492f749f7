#pragma once

#include <runlens/format/representation.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace runlens {

enum class slice_kind { computation, communication, memory, host };

/// One event, or a run of events too short to tell apart, under the name of the longest.
struct timeline_slice {
    nanoseconds start_ns = 0; ///< From the start of the timeline.
    nanoseconds duration_ns = 0;
    nanoseconds busy_ns = 0; ///< The duration, less the pauses between its events.
    std::int64_t events = 1;
    slice_kind kind = slice_kind::host;
    std::string name{};
};

struct timeline_lane {
    std::string name{};
    std::vector<timeline_slice> slices{};
};

/// One step of one trace, small enough to store and to draw.
struct timeline_sketch {
    std::optional<std::int64_t> step{}; ///< Without steps, it is of the whole trace.
    nanoseconds span_ns = 0;
    std::vector<timeline_lane> lanes{};
    std::int64_t lanes_left_out = 0; ///< The least busy.
};

/// There are thousands of slices, so each is stored as a list of its fields.
template <>
struct representation<timeline_slice> {
    using list =
        std::tuple<nanoseconds, nanoseconds, nanoseconds, std::int64_t, slice_kind, std::string>;

    static list to(timeline_slice const& slice) {
        return {slice.start_ns, slice.duration_ns, slice.busy_ns,
                slice.events,   slice.kind,        slice.name};
    }
    static timeline_slice from(list const& fields) {
        auto const& [start, duration, busy, events, kind, name] = fields;
        return {start, duration, busy, events, kind, name};
    }
};

} // namespace runlens
