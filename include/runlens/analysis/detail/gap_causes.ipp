#pragma once

#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/core/detail/sort_runs.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <iterator>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE gap_explainer::gap_explainer(interpreted_trace const& facts)
    : facts_{&facts}, has_one_device_{split_by_device(facts.source.device_events).size() == 1} {
    auto const& source = facts.source;
    for (auto const& work : source.device_events) {
        if (work.launch != no_event) {
            launch_times_[{work.device, work.stream}].push_back(source.events.start[work.launch]);
        }
    }
    for (auto& entry : launch_times_) {
        sort_runs(entry.second, std::less<>{});
    }
    for (auto const row : host_events_with(source, event_role::stream_wait_call)) {
        stream_waits_[source.events.track[row]].push_back(source.events.start[row]);
    }
}

RUNLENS_INLINE std::vector<gap_share> const& gap_explainer::explain(idle_gap const& gap) {
    shares_.clear();
    auto const split = facts_->classes_of(gap);
    if (split.host_wait_ns > 0) {
        add_host_wait(lane_of(gap), {gap.span.start, gap.ready});
    }
    if (split.kernel_wait_ns > 0) {
        shares_.push_back(
            {idle_cause::between_kernels, no_event, split.kernel_wait_ns, idle_class::kernel_wait});
    }
    if (split.other_ns > 0) {
        shares_.push_back(other_share(gap, split.other_ns));
    }
    return shares_;
}

/// The gaps of several devices cover the same host time over and over, so a long one is put
/// together from blocks that are totalled once.
RUNLENS_INLINE void gap_explainer::add_host_wait(std::uint32_t lane, interval span) {
    constexpr std::size_t smallest_block = 16;
    auto const& host = facts_->host();
    auto const add_until = [&](nanoseconds end) {
        host.for_each_part(lane, {span.start, end}, [&](event_row row, interval part) {
            shares_.push_back(host_share(row, length(part)));
        });
    };
    if (!has_one_device_) {
        auto const last = host.changes_until(lane, span.end);
        auto at = (host.changes_until(lane, span.start) / smallest_block + 1) * smallest_block;
        while (at + smallest_block < last) {
            auto const count =
                std::min(std::size_t{1} << std::countr_zero(at), std::bit_floor(last - 1 - at));
            add_until(host.time_of_change(lane, at));
            auto const& block = block_of(lane, at, count);
            shares_.insert(shares_.end(), block.begin(), block.end());
            at += count;
            span.start = host.time_of_change(lane, at);
        }
    }
    add_until(span.end);
}

RUNLENS_INLINE std::vector<gap_share> const&
gap_explainer::block_of(std::uint32_t lane, std::size_t first, std::size_t count) {
    auto const [entry, is_new] = blocks_.try_emplace({lane, first, count});
    if (is_new) {
        auto const& host = facts_->host();
        cause_totals totals{facts_->source};
        host.for_each_part(
            lane, {host.time_of_change(lane, first), host.time_of_change(lane, first + count)},
            [&](event_row row, interval part) { totals.add(host_share(row, length(part))); });
        for (auto const& [key, total] : totals.entries()) {
            entry->second.push_back(total);
        }
        std::ranges::stable_sort(entry->second, {}, [&](gap_share const& share) {
            return share.row == no_event ? greatest_time : facts_->source.events.start[share.row];
        });
    }
    return entry->second;
}

RUNLENS_INLINE bool gap_explainer::synchronizes(event_row row) const {
    return has_role(facts_->source, row, event_role::synchronizing_call);
}

RUNLENS_INLINE gap_share gap_explainer::host_share(event_row row, nanoseconds time) {
    constexpr nanoseconds longest_return = 1'000'000; // Of a blocked call, once the device is done.
    auto const activity = facts_->activity_in(row);
    // A blocking copy may spend long on the host, in staging its bytes.
    bool const hides_work = activity.kind == idle_cause::synchronizing_call &&
                            time > longest_return && !facts_->launches_work[row] && has_one_device_;
    return {hides_work ? idle_cause::unrecorded_work : activity.kind, activity.row, time,
            idle_class::host_wait};
}

RUNLENS_INLINE gap_share gap_explainer::other_share(idle_gap const& gap, nanoseconds time) {
    if (gap.next.launch == no_event) {
        return {idle_cause::no_launch_record, no_event, time, idle_class::other};
    }
    auto const midway = facts_->host().innermost_at(lane_of(gap), gap.ready + time / 2);
    if (synchronizes(midway) && 2 * facts_->source.events.duration[midway] >= time) {
        return {idle_cause::unrecorded_work, midway, time, idle_class::other};
    }
    return {follows_stream_wait(gap) ? idle_cause::stream_event : idle_cause::queued, no_event,
            time, idle_class::other};
}

RUNLENS_INLINE bool gap_explainer::follows_stream_wait(idle_gap const& gap) {
    auto const launched = facts_->source.events.start[gap.next.launch];
    auto const latest_before = [&](std::vector<nanoseconds> const& times) {
        auto const later = std::lower_bound(times.begin(), times.end(), launched);
        return later == times.begin() ? std::nullopt : std::optional{*std::prev(later)};
    };
    return latest_before(stream_waits_[lane_of(gap)]) >
           latest_before(launch_times_[{gap.next.device, gap.next.stream}]);
}

RUNLENS_INLINE void cause_totals::add(gap_share const& share) {
    symbol const name = share.row == no_event ? 0 : trace_->events.name[share.row];
    gap_share const first{share.cause, share.row, 0, share.type};
    auto& total = totals_.try_emplace({share.cause, share.type, name}, first).first->second;
    total.time = saturating_add(total.time, share.time);
}

RUNLENS_INLINE gap_share gap_explainer::main_cause(idle_gap const& gap) {
    cause_totals totals{facts_->source};
    for (auto const& share : explain(gap)) {
        totals.add(share);
    }
    return std::ranges::max_element(totals.entries(), {},
                                    [](auto const& entry) { return entry.second.time; })
        ->second;
}

} // namespace runlens::detail
