#pragma once

// One rank's timeline. The page paints its lanes, and a record keeps a sketch of one step of them.

#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/lane_slices.hpp>
#include <runlens/core/detail/fmt.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// A slice's subject is, by the kind: a row of the trace; or a place in its device events, in
/// `rank_lanes::gaps` or in the critical path's marks.
enum class lane_kind { host, stream, idle, path };

struct event_lane {
    lane_kind kind = lane_kind::host;
    std::string name{};
    std::size_t depth = 0; ///< A thread has a lane for each level of nesting.
    std::vector<lane_slice> slices{};
    std::int64_t device = 0; ///< Of a stream or of idle gaps.
};

struct rank_lanes {
    std::vector<event_lane> lanes{}; ///< From top to bottom.
    std::vector<gap_share> gaps{};   ///< The greatest cause of each.
    std::size_t threads_left_out = 0;
    std::size_t streams_left_out = 0;
    bool has_deeper_levels = false;
    bool has_library_frames = false;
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

/// Which part of a trace is drawn, and in how many lanes.
struct lane_choice {
    interval span{-greatest_time, greatest_time};
    std::size_t most_threads = 6;
    std::size_t most_streams = 24;
};

inline bool meets(interval event, interval span) {
    return event.start < span.end && event.end > span.start;
}

inline void add_host_lanes(rank_lanes& result, interpreted_trace const& facts,
                           lane_choice const& choice) {
    constexpr std::size_t most_levels = 16;
    auto const& source = facts.source;
    // The libraries' frames are so many that they would hide the operators.
    auto const is_library_frame = [&](event_row row) {
        return source.events.kind[row] == event_kind::python_frame &&
               !has_role(source, row, event_role::user_code) &&
               !has_role(source, row, event_role::module);
    };
    std::map<std::uint32_t, std::vector<std::vector<lane_slice>>> threads;
    std::vector<std::uint32_t> levels_within(event_count(source));
    for (auto const row : facts.host().outer_first()) {
        if (!facts.in_scope(row) || !meets(interval_at(source, row), choice.span)) {
            continue;
        }
        auto const parent = facts.host().parent(row);
        auto const depth = parent == no_event ? 0 : levels_within[parent];
        levels_within[row] = depth + (is_library_frame(row) ? 0 : 1);
        result.has_library_frames |= is_library_frame(row);
        result.has_deeper_levels |= !is_library_frame(row) && depth >= most_levels;
        if (!is_library_frame(row) && depth < most_levels) {
            auto& levels = threads[source.events.track[row]];
            levels.resize(std::max<std::size_t>(levels.size(), depth + 1));
            levels[depth].push_back({interval_at(source, row), row});
        }
    }
    result.threads_left_out = keep_heaviest(threads, choice.most_threads, [](auto const& levels) {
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

inline void add_stream_lanes(rank_lanes& result, interpreted_trace const& facts,
                             lane_choice const& choice) {
    std::map<std::pair<std::int64_t, std::int64_t>, std::vector<lane_slice>> streams;
    for (std::size_t i = 0; i < facts.events.size(); ++i) {
        auto const& work = facts.events[i];
        if (auto const span = interval_at(facts.source, work.row); meets(span, choice.span)) {
            streams[{work.device, work.stream}].push_back({span, i});
        }
    }
    result.streams_left_out = keep_heaviest(streams, choice.most_streams, [](auto const& slices) {
        double busy = 0;
        for (auto const& slice : slices) {
            busy += static_cast<double>(slice.busy);
        }
        return busy;
    });
    for (auto& [key, slices] : streams) {
        result.lanes.push_back({lane_kind::stream, fmt::format("stream {}", key.second), 0,
                                std::move(slices), key.first});
    }
}

/// The threads, and below them the streams.
inline rank_lanes lanes_of(interpreted_trace const& facts, lane_choice const& choice = {}) {
    rank_lanes result;
    add_host_lanes(result, facts, choice);
    add_stream_lanes(result, facts, choice);
    return result;
}

/// Puts a lane of its idle gaps above each device's streams.
inline void add_idle_lanes(rank_lanes& result, interpreted_trace const& facts) {
    std::map<std::int64_t, std::vector<lane_slice>> by_device;
    gap_explainer explainer{facts};
    facts.for_each_gap([&](idle_gap const& gap) {
        by_device[gap.next.device].push_back({gap.span, result.gaps.size()});
        result.gaps.push_back(explainer.main_cause(gap));
    });
    std::optional<std::int64_t> device;
    for (auto& lane : std::exchange(result.lanes, {})) {
        if (lane.kind == lane_kind::stream && std::exchange(device, lane.device) != lane.device) {
            result.lanes.push_back({lane_kind::idle, fmt::format("device {} idle", lane.device), 0,
                                    std::move(by_device[lane.device]), lane.device});
        }
        result.lanes.push_back(std::move(lane));
    }
}

} // namespace runlens::detail
