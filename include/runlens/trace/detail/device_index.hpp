#pragma once

// The last step of every reader: checks the device events, orders them and finds their launches.

#include <runlens/core/detail/sort_runs.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/readers/detail/spellings/blocking_copies.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

/// The first place in `items` that `is_before` does not hold for. It looks near `hint` first, which
/// spares most of the search when one is sought after another in nearly their order.
template <class Item, class IsBefore>
std::size_t partition_point_near(std::vector<Item> const& items, std::size_t hint,
                                 IsBefore is_before) {
    constexpr std::size_t near = 16;
    auto const first = hint < items.size() && is_before(items[hint]) ? hint : 0;
    auto const last = first + near < items.size() && !is_before(items[first + near]) ? first + near
                                                                                     : items.size();
    return static_cast<std::size_t>(
        std::partition_point(items.data() + first, items.data() + last, is_before) - items.data());
}

/// Quickest while the device events are still in file order, where ids mostly rise.
inline void link_launches(trace& source) {
    auto const& events = source.events;
    auto const& rows = source.correlations.row;
    auto const& ids = source.correlations.id;
    std::vector<std::uint32_t> calls; // Places in the correlations, by id and then by start.
    for (std::uint32_t i = 0; i < rows.size(); ++i) {
        if (events.kind[rows[i]] == event_kind::runtime_call) {
            calls.push_back(i);
        }
    }
    sort_runs(calls, [&](std::uint32_t a, std::uint32_t b) {
        return std::tie(ids[a], events.start[rows[a]]) < std::tie(ids[b], events.start[rows[b]]);
    });
    std::size_t own = 0;
    std::size_t call = 0;
    for (auto& work : source.device_events) {
        work.launch = no_event;
        own = partition_point_near(rows, own, [&](event_row row) { return row < work.row; });
        if (own == rows.size() || rows[own] != work.row) {
            continue;
        }
        call =
            partition_point_near(calls, call, [&](std::uint32_t at) { return ids[at] < ids[own]; });
        if (call < calls.size() && ids[calls[call]] == ids[own]) {
            work.launch = rows[calls[call]];
        }
    }
}

/// A device event with no launch takes the host range in which an arrow to it begins.
inline void link_by_arrows(trace& source, std::vector<event_link> const& arrows) {
    using place = std::pair<std::uint32_t, nanoseconds>; // A track, and a time on it.
    auto const place_of = [&](event_row row) {
        return place{source.events.track[row], source.events.start[row]};
    };
    auto const lacks_launch = [](device_event const& work) { return work.launch == no_event; };
    if (arrows.empty() || std::ranges::none_of(source.device_events, lacks_launch)) {
        return;
    }
    std::map<place, place> tails;
    for (auto const& [from, to] : arrows) {
        tails[{to.track, to.time}] = {from.track, from.time};
    }
    std::vector<event_row> ranges;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (auto const kind = source.events.kind[row];
            kind == event_kind::runtime_call || kind == event_kind::host_operator) {
            ranges.push_back(row);
        }
    }
    std::ranges::stable_sort(ranges, {}, place_of);
    for (auto& work : source.device_events) {
        auto const tail = lacks_launch(work) ? tails.find(place_of(work.row)) : tails.end();
        auto const next = tail == tails.end()
                              ? ranges.begin()
                              : std::ranges::upper_bound(ranges, tail->second, {}, place_of);
        if (next != ranges.begin() && source.events.track[*std::prev(next)] == tail->second.first &&
            interval_at(source, *std::prev(next)).end >= tail->second.second) {
            work.launch = *std::prev(next);
        }
    }
}

/// Kernels on one stream may overlap a little (dependent launch, graphs). One that outlasts the
/// next by far has, on some drivers, a wrong end time.
inline void check_overruns(trace& source, bool clip, trace_log& log) {
    constexpr nanoseconds tolerance = 100'000'000;
    auto& events = source.events;
    std::map<std::pair<std::int64_t, std::int64_t>, event_row> latest_on_stream;
    for (auto const& work : source.device_events) {
        if (events.kind[work.row] != event_kind::kernel) {
            continue;
        }
        auto& latest =
            latest_on_stream.try_emplace({work.device, work.stream}, work.row).first->second;
        auto const previous = std::exchange(latest, work.row);
        if (interval_at(source, previous).end - interval_at(source, work.row).end > tolerance) {
            log.note(clip ? trace_fault::kernel_clipped : trace_fault::kernel_overrun);
            if (clip) {
                events.duration[previous] = events.start[work.row] - events.start[previous];
            }
        }
    }
}

inline void index_device_events(trace& source, bool clip_overruns, trace_log& log) {
    auto const& events = source.events;
    std::erase_if(source.device_events, [&](device_event const& work) {
        return events.kind[work.row] == event_kind::discarded;
    });
    link_launches(source);
    link_by_arrows(source, source.internal.call_to_work);
    link_by_arrows(source, source.internal.operator_to_work);
    mark_blocking_copies(source);
    sort_runs(source.device_events, [&](device_event const& a, device_event const& b) {
        return std::tie(a.device, events.start[a.row], a.row) <
               std::tie(b.device, events.start[b.row], b.row);
    });
    check_overruns(source, clip_overruns, log);
}

} // namespace runlens::detail
