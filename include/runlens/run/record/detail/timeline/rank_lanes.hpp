#pragma once

// Sorts one rank's events, its idle gaps and its part of the critical path into lanes.

#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/run/record/detail/timeline/slices.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A slice's subject is, by the kind: a row of the trace; or a place in its device events, in
/// `rank_lanes::gaps` or in `rank_lanes::path`.
enum class lane_kind { host, stream, idle, path };

struct event_lane {
    lane_kind kind = lane_kind::host;
    std::string name{};
    std::size_t depth = 0; ///< A thread has a lane for each level of nesting.
    std::vector<lane_slice> slices{};
};

struct rank_lanes {
    std::vector<event_lane> lanes{}; ///< From top to bottom.
    std::vector<gap_share> gaps{};   ///< The greatest cause of each.
    std::vector<trace_mark> path{};
    std::size_t threads_left_out = 0;
    std::size_t streams_left_out = 0;
    bool has_deeper_levels = false;
    bool has_python_frames = false;
};

/// Removes all but the `most` entries that weigh most, and gives how many it removed.
template <class Map, class Weigh>
std::size_t keep_heaviest(Map& entries, std::size_t most, Weigh weigh) {
    std::vector<std::pair<double, typename Map::key_type>> weights;
    for (auto const& [key, entry] : entries) {
        weights.emplace_back(-weigh(entry), key);
    }
    std::sort(weights.begin(), weights.end());
    for (auto i = most; i < weights.size(); ++i) {
        entries.erase(weights[i].second);
    }
    return weights.size() - entries.size();
}

inline void add_host_lanes(rank_lanes& result, shared_indices const& shared) {
    constexpr std::size_t most_threads = 6;
    constexpr std::size_t most_levels = 16;
    auto const& source = shared.source;
    auto const is_frame = [&](event_row row) {
        return source.events.kind[row] == event_kind::python_frame;
    };
    std::map<std::uint32_t, std::vector<std::vector<lane_slice>>> threads;
    std::vector<std::uint32_t> levels_within(event_count(source));
    auto rows = host_events_where(source, [&](event_row row) {
        return is_host_range(source.events.kind[row]) && shared.in_scope(row);
    });
    // Of ranges that start together, the outer ones must come first.
    std::stable_sort(rows.begin(), rows.end(),
                     [&](event_row a, event_row b) { return nests_before(source.events, a, b); });
    for (auto const row : rows) {
        auto const parent = shared.host().parent(row);
        auto const depth = parent == no_event ? 0 : levels_within[parent];
        levels_within[row] = depth + (is_frame(row) ? 0 : 1);
        result.has_python_frames |= is_frame(row);
        result.has_deeper_levels |= !is_frame(row) && depth >= most_levels;
        if (!is_frame(row) && depth < most_levels) {
            auto& levels = threads[source.events.track[row]];
            levels.resize(std::max<std::size_t>(levels.size(), depth + 1));
            levels[depth].push_back({interval_at(source, row), row});
        }
    }
    result.threads_left_out = keep_heaviest(threads, most_threads, [](auto const& levels) {
        double events = 0;
        for (auto const& level : levels) {
            events += static_cast<double>(level.size());
        }
        return events;
    });
    for (auto& [thread, levels] : threads) {
        auto const name = fmt::format("thread {}", source.symbols[source.tracks[thread].tid]);
        for (std::size_t depth = 0; depth < levels.size(); ++depth) {
            result.lanes.push_back({lane_kind::host, name, depth, std::move(levels[depth])});
        }
    }
}

inline std::map<std::int64_t, std::vector<lane_slice>> idle_slices(rank_lanes& result,
                                                                   shared_indices const& shared) {
    std::map<std::int64_t, std::vector<lane_slice>> by_device;
    gap_explainer explainer{shared};
    shared.for_each_gap([&](idle_gap const& gap) {
        cause_totals totals{shared.source};
        for (auto const& share : explainer.explain(gap)) {
            totals.add(share);
        }
        by_device[gap.next.device].push_back({gap.span, result.gaps.size()});
        result.gaps.push_back(totals.greatest());
    });
    return by_device;
}

/// Each device has a lane for its idle gaps, and below that its streams.
inline void add_device_lanes(rank_lanes& result, shared_indices const& shared) {
    constexpr std::size_t most_streams = 24;
    std::map<std::pair<std::int64_t, std::int64_t>, std::vector<lane_slice>> streams;
    for (std::size_t i = 0; i < shared.events.size(); ++i) {
        auto const& work = shared.events[i];
        streams[{work.device, work.stream}].push_back({interval_at(shared.source, work.row), i});
    }
    result.streams_left_out = keep_heaviest(streams, most_streams, [](auto const& slices) {
        double busy = 0;
        for (auto const& slice : slices) {
            busy += static_cast<double>(slice.busy);
        }
        return busy;
    });
    auto idle = idle_slices(result, shared);
    std::optional<std::int64_t> device;
    for (auto& [key, slices] : streams) {
        if (std::exchange(device, key.first) != key.first) {
            result.lanes.push_back({lane_kind::idle, fmt::format("device {} idle", key.first), 0,
                                    std::move(idle[key.first])});
        }
        result.lanes.push_back(
            {lane_kind::stream, fmt::format("stream {}", key.second), 0, std::move(slices)});
    }
}

/// `path` is the whole job's, and is empty if the job was not replayed.
inline rank_lanes lanes_of(shared_indices const& shared, std::int64_t rank,
                           std::vector<trace_mark> const& path) {
    rank_lanes result;
    add_host_lanes(result, shared);
    event_lane on_path{lane_kind::path, "critical path"};
    for (auto const& mark : path) {
        if (mark.rank == rank) {
            on_path.slices.push_back({mark.span, result.path.size()});
            result.path.push_back(mark);
        }
    }
    if (!path.empty()) {
        result.lanes.push_back(std::move(on_path));
    }
    add_device_lanes(result, shared);
    return result;
}

} // namespace runlens::detail
