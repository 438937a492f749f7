#pragma once

// The host's ranges, each with the time that is its own.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/no_range.hpp>

#include <cstdint>
#include <limits>
#include <string_view>
#include <vector>

namespace runlens::detail {

struct counted_range {
    event_row row = no_event;
    std::string_view name{};
    training_phase phase = training_phase::other;
    nanoseconds own = 0;
    nanoseconds inclusive = 0; ///< 0 inside another range of its name, and `own` for a step.
};

/// Those in scope. Python frames are passed over, so that their time is that of the range around
/// them.
inline std::vector<counted_range> count_host_ranges(interpreted_trace const& facts) {
    auto const& source = facts.source;
    auto const& events = source.events;
    auto const& host = facts.host();
    constexpr auto nowhere = std::numeric_limits<std::uint32_t>::max();
    std::vector<counted_range> ranges;
    std::vector<std::uint32_t> owners(event_count(source), nowhere); // Places in `ranges`, by row.
    std::vector<event_row> path;
    std::vector<std::int64_t> open_by_name(source.symbols.size());
    auto const counts = [&](event_row row) {
        return events.kind[row] != event_kind::python_frame && facts.in_scope(row);
    };
    for (auto const row : host.outer_first()) {
        for (; !path.empty() && path.back() != host.parent(row); path.pop_back()) {
            open_by_name[events.name[path.back()]] -= counts(path.back()) ? 1 : 0;
        }
        if (counts(row)) {
            auto const roles = host.roles(row);
            owners[row] = static_cast<std::uint32_t>(ranges.size());
            ranges.push_back(
                {.row = row,
                 .name = roles.is_step ? no_range_name : name_at(source, row),
                 .phase = roles.in_collective ? training_phase::communication
                                              : facts.phase_in(row).value_or(training_phase::other),
                 .inclusive = open_by_name[events.name[row]]++ > 0 ? 0 : events.duration[row]});
        } else if (!path.empty()) {
            owners[row] = owners[path.back()];
        }
        path.push_back(row);
    }
    for (std::uint32_t lane = 0; lane < source.tracks.size(); ++lane) {
        host.for_each_part(lane, {-greatest_time, greatest_time},
                           [&](event_row row, interval part) {
                               if (row != no_event && owners[row] != nowhere) {
                                   ranges[owners[row]].own += length(part);
                               }
                           });
    }
    for (auto& range : ranges) {
        range.inclusive = host.roles(range.row).is_step ? range.own : range.inclusive;
    }
    return ranges;
}

} // namespace runlens::detail
