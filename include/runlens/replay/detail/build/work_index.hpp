#pragma once

// What the host handed over to run beside it: device events, or in a trace without them the
// collectives that run on threads of their own. Each stream, or such thread, is a queue.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/core/detail/sort_runs.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

namespace runlens::detail {

using work_id = std::uint32_t;

inline constexpr work_id no_work = std::numeric_limits<work_id>::max();

struct queued_work {
    device_event event{};
    interval span{}; ///< Less what overlaps the work before it in its queue.
    /// When its launch starts, or else that of the last work before it in its queue that has one.
    nanoseconds issued = -greatest_time;
    std::uint32_t queue = 0;
    work_id previous = no_work; ///< In its queue.
    bool communicates = false;
};

struct work_index {
    std::vector<queued_work> work{};
    std::vector<std::vector<work_id>> queues{};
    std::map<std::pair<std::int64_t, std::int64_t>, std::uint32_t> queue_of_stream{};
    /// The queues that a search of them all looks at. A graph may run on hundreds of streams.
    std::vector<std::uint32_t> busiest_queues{};
    std::vector<work_id> by_end{};
    std::vector<work_id> by_launch{}; ///< Those that have one. A launch's own are by start.

    [[nodiscard]] queued_work const& operator[](work_id id) const { return work[id]; }

    /// The last of `ids` that passes `test`, which must hold for a first part of them only.
    template <class Test>
    [[nodiscard]] work_id last_where(std::vector<work_id> const& ids, Test test) const {
        auto const after = std::partition_point(ids.begin(), ids.end(),
                                                [&](work_id id) { return test(work[id]); });
        return after == ids.begin() ? no_work : *std::prev(after);
    }

    [[nodiscard]] work_id last_issued_before(std::uint32_t queue, nanoseconds time) const {
        return last_where(queues[queue], [&](queued_work const& one) { return one.issued < time; });
    }

    /// Of those issued before `issued`, the one that ends last by `time`. Only the last few to end
    /// are looked at.
    [[nodiscard]] work_id last_to_end(nanoseconds time, nanoseconds issued) const {
        constexpr std::ptrdiff_t most_looked_at = 16;
        auto const after = std::partition_point(
            by_end.begin(), by_end.end(), [&](work_id id) { return work[id].span.end <= time; });
        for (auto at = after; at != by_end.begin() && after - at < most_looked_at;) {
            if (work[*--at].issued < issued) {
                return *at;
            }
        }
        return no_work;
    }
};

/// No id ties such a collective to the call that issued it. They are taken in turn where that fits,
/// and else each goes with the latest call before it.
inline std::vector<device_event> host_collectives_as_work(interpreted_trace const& facts) {
    auto const& source = facts.source;
    auto const& starts = source.events.start;
    auto const collectives = host_events_with(source, event_role::host_collective);
    auto const calls = host_events_with(source, event_role::collective_call);
    bool const go_in_turn =
        std::ranges::equal(calls, collectives, [&](event_row call, event_row row) {
            return starts[call] <= starts[row];
        });
    std::vector<device_event> work;
    std::size_t begun = 0;
    for (auto const row : collectives) {
        while (begun < calls.size() && starts[calls[begun]] <= starts[row]) {
            ++begun;
        }
        auto const latest = begun == 0 ? no_event : calls[begun - 1];
        work.push_back({.row = row,
                        .launch = go_in_turn ? calls[work.size()] : latest,
                        .stream = source.events.track[row]});
    }
    return work;
}

inline void add_to_queue(work_index& index, interpreted_trace const& facts,
                         device_event const& event) {
    auto const& source = facts.source;
    auto const [entry, is_new] = index.queue_of_stream.try_emplace(
        {event.device, event.stream}, static_cast<std::uint32_t>(index.queues.size()));
    auto& queue = is_new ? index.queues.emplace_back() : index.queues[entry->second];
    queued_work next{.event = event,
                     .span = interval_at(source, event.row),
                     .queue = entry->second,
                     .communicates = source.device_events.empty() ||
                                     facts.type_of(event.row) == kernel_type::communication};
    if (!queue.empty()) {
        auto const& before = index[queue.back()];
        next.previous = queue.back();
        next.issued = before.issued;
        next.span = {std::max(next.span.start, before.span.end),
                     std::max(next.span.end, before.span.end)};
    }
    if (event.launch != no_event) {
        next.issued = std::max(next.issued, source.events.start[event.launch]);
        index.by_launch.push_back(static_cast<work_id>(index.work.size()));
    }
    queue.push_back(static_cast<work_id>(index.work.size()));
    index.work.push_back(next);
}

inline work_index index_work(interpreted_trace const& facts) {
    constexpr std::size_t most_queues_searched = 64;
    auto const& source = facts.source;
    work_index index;
    index.work.reserve(source.device_events.size());
    for (auto const& event : source.device_events) {
        add_to_queue(index, facts, event);
    }
    if (source.device_events.empty()) {
        for (auto const& event : host_collectives_as_work(facts)) {
            add_to_queue(index, facts, event);
        }
    }

    index.by_end.resize(index.work.size());
    std::iota(index.by_end.begin(), index.by_end.end(), work_id{0});
    sort_runs(index.by_end,
              [&](work_id a, work_id b) { return index[a].span.end < index[b].span.end; });
    auto const launch_order = [&](work_id id) {
        return std::pair{source.events.start[index[id].event.launch], index[id].event.launch};
    };
    sort_runs(index.by_launch,
              [&](work_id a, work_id b) { return launch_order(a) < launch_order(b); });

    auto& busiest = index.busiest_queues;
    busiest.resize(index.queues.size());
    std::iota(busiest.begin(), busiest.end(), std::uint32_t{0});
    std::stable_sort(busiest.begin(), busiest.end(), [&](auto a, auto b) {
        return index.queues[a].size() > index.queues[b].size();
    });
    busiest.resize(std::min(busiest.size(), most_queues_searched));
    return index;
}

} // namespace runlens::detail
