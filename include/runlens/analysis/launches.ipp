#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/launches.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

struct launch_work {
    event_row call;
    nanoseconds first_start;
    nanoseconds device_time;
    std::int64_t events;
};

inline std::vector<launch_work> group_by_launch(interpreted_trace const& facts,
                                                device_events_view events) {
    std::vector<launch_work> launches;
    for (auto const& work : events) {
        if (work.launch != no_event) {
            launches.push_back({work.launch, facts.source.events.start[work.row],
                                facts.counted_time(work.row), 1});
        }
    }
    std::sort(launches.begin(), launches.end(),
              [](auto const& a, auto const& b) { return a.call < b.call; });
    std::size_t kept = 0;
    for (auto const next : launches) {
        if (kept > 0 && launches[kept - 1].call == next.call) {
            auto& whole = launches[kept - 1];
            whole = {next.call, std::min(whole.first_start, next.first_start),
                     saturating_add(whole.device_time, next.device_time), whole.events + 1};
        } else {
            launches[kept++] = next;
        }
    }
    launches.resize(kept);
    return launches;
}

RUNLENS_INLINE std::vector<queue_sample> running_sum(std::vector<queue_sample> changes) {
    std::sort(changes.begin(), changes.end(),
              [](auto const& a, auto const& b) { return a.time < b.time; });
    std::vector<queue_sample> samples;
    for (auto const& change : changes) {
        if (samples.empty() || samples.back().time != change.time) {
            samples.push_back({change.time, samples.empty() ? 0 : samples.back().depth});
        }
        samples.back().depth = saturating_add(samples.back().depth, change.depth);
    }
    return samples;
}

inline queue_verdict verdict_on(queue_statistics const& queue, device_breakdown const& device) {
    constexpr double least_full_share = 0.25;
    constexpr double least_host_wait_share = 0.1;
    if (queue.full_share >= least_full_share) {
        return queue_verdict::queue_is_full;
    }
    if (ratio(device.idle.host_wait_ns, device.span_ns) >= least_host_wait_share) {
        return queue_verdict::host_is_slow;
    }
    return queue_verdict::host_keeps_up;
}

} // namespace detail

RUNLENS_INLINE std::vector<launch_statistics> launch_table(trace_context const& context) {
    auto const& source = context.interpreted().source;
    std::map<std::string_view, launch_statistics> by_name;
    for (auto const& launch :
         detail::group_by_launch(context.interpreted(), context.interpreted().events)) {
        auto const call = interval_at(source, launch.call);
        auto& row = by_name[name_at(source, launch.call)];
        if (row.calls++ == 0) {
            row.name = name_at(source, launch.call);
        }
        row.device_events += launch.events;
        row.call_ns = detail::saturating_add(row.call_ns, length(call));
        row.device_ns = detail::saturating_add(row.device_ns, launch.device_time);
        row.mean_delay_ns +=
            (static_cast<double>(std::max<nanoseconds>(launch.first_start - call.end, 0)) -
             row.mean_delay_ns) /
            static_cast<double>(row.calls);
        row.shorter_than_call += launch.device_time < length(call) ? 1 : 0;
    }
    return detail::ranked_values(std::move(by_name), &launch_statistics::calls);
}

RUNLENS_INLINE std::map<std::int64_t, std::vector<queue_sample>>
queue_depths(trace_context const& context) {
    auto const& source = context.interpreted().source;
    std::map<std::int64_t, std::vector<queue_sample>> depths;
    for (auto const events : detail::split_by_device(context.interpreted().events)) {
        std::vector<queue_sample> changes;
        for (auto const& launch : detail::group_by_launch(context.interpreted(), events)) {
            auto const called = source.events.start[launch.call];
            changes.insert(changes.end(),
                           {{called, +1}, {std::max(called, launch.first_start), -1}});
        }
        if (!changes.empty()) {
            depths[events.front().device] = detail::running_sum(std::move(changes));
        }
    }
    return depths;
}

RUNLENS_INLINE std::vector<queue_statistics> queue_table(trace_context const& context) {
    auto const depths = queue_depths(context);
    std::vector<queue_statistics> rows;
    for (auto const& device : break_down(context)) {
        if (!depths.contains(device.device)) {
            continue;
        }
        auto const& samples = depths.at(device.device);
        auto const whole = samples.back().time - samples.front().time;
        queue_statistics row{.device = device.device};
        nanoseconds empty = 0;
        nanoseconds full = 0;
        for (std::size_t i = 0; i + 1 < samples.size(); ++i) {
            auto const time = samples[i + 1].time - samples[i].time;
            row.max_depth = std::max(row.max_depth, samples[i].depth);
            row.mean_depth =
                row.mean_depth.value_or(0) +
                static_cast<double>(samples[i].depth) * detail::ratio(time, whole).value_or(0);
            empty += samples[i].depth == 0 ? time : 0;
            full += samples[i].depth >= context.interpreted().options.full_queue_depth ? time : 0;
        }
        row.empty_share = detail::ratio(empty, whole);
        row.full_share = detail::ratio(full, whole);
        row.verdict = detail::verdict_on(row, device);
        rows.push_back(row);
    }
    return rows;
}

} // namespace runlens
