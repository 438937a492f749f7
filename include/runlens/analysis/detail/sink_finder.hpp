#pragma once

// Finds where the time of one rank is lost.

#include <runlens/analysis/detail/busy_parts.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/edge_gaps.hpp>
#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/judged_time.hpp>
#include <runlens/analysis/detail/time_covered.hpp>
#include <runlens/analysis/idle_cause.hpp>
#include <runlens/analysis/sink_kind.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens::detail {

/// For a cause that is no host wait.
constexpr sink_kind sink_of_queued(idle_cause cause) {
    switch (cause) {
    case idle_cause::between_kernels:
        return sink_kind::between_kernels;
    case idle_cause::no_launch_record:
        return sink_kind::no_launch_record;
    default:
        return sink_kind::held_up;
    }
}

struct found_sinks {
    std::vector<time_sink> sinks{};
    nanoseconds judged = 0; ///< The time that they are a part of, summed over devices.
};

class sink_finder {
public:
    /// Told of each part of an idle gap: its kind, its time and the whole gap.
    using gap_observer = std::function<void(sink_kind, nanoseconds, interval)>;

    explicit sink_finder(interpreted_trace const& facts, gap_observer observe = {})
        : facts_{&facts}, observe_{std::move(observe)}, windows_{judged_time(facts)} {}

    found_sinks find() && {
        gap_explainer explainer{*facts_};
        edge_gap_finder const edges{*facts_};
        for_each_judged_gap(*facts_, windows_, [&](idle_gap gap) {
            gap_ = gap.span;
            if (auto const window = edges.window_without(gap)) {
                add(sink_kind::edge_gap, *window, gap.span.end - gap.ready);
                gap.span.end = gap.ready;
            }
            judged_ = saturating_add(judged_, length(gap.span));
            add_shares(explainer.explain(gap));
        });
        for (auto const events : split_by_device(facts_->events)) {
            add_exposed_work(events);
        }
        return {ranked_values(std::move(sinks_), &time_sink::time_ns), judged_};
    }

private:
    void add(sink_kind kind, std::string_view subject, nanoseconds time, std::int64_t gaps = 1) {
        if (time > 0) {
            auto& sink = sinks_[{kind, std::string{subject}}];
            if (sink.time_ns == 0) {
                sink = {kind, std::string{subject}};
            }
            sink.time_ns = saturating_add(sink.time_ns, time);
            sink.gaps += gaps;
            if (observe_ && gaps > 0) {
                observe_(kind, time, gap_);
            }
        }
    }

    [[nodiscard]] event_row outer_operator(event_row row) const {
        constexpr int most_levels = 16;
        for (int level = 0;
             level < most_levels && facts_->stands_for_its_parts(facts_->host().parent(row));
             ++level) {
            row = facts_->host().parent(row);
        }
        return row;
    }

    static bool is_the_hosts(gap_share const& share) {
        return share.type == idle_class::host_wait && share.cause != idle_cause::unrecorded_work;
    }

    void add_shares(std::vector<gap_share> const& shares) {
        constexpr nanoseconds shortest_stall = 1'000'000;
        nanoseconds loading = 0;
        nanoseconds on_host = 0;
        event_row synchronized = no_event;
        for (auto const& share : shares) {
            if (share.cause == idle_cause::data_loader) {
                loading += share.time;
            } else if (is_the_hosts(share)) {
                on_host += share.time;
                if (synchronized == no_event && share.cause == idle_cause::synchronizing_call) {
                    synchronized = share.row;
                }
            } else {
                add(sink_of_queued(share.cause), facts_->common_name(share.row), share.time);
            }
        }
        add(sink_kind::data_loader, {}, loading);

        // Had the host not waited, it could have been at most that far ahead. A longer pause has
        // another cause.
        if (synchronized != no_event &&
            on_host <= std::max(shortest_stall, facts_->source.events.duration[synchronized])) {
            add(sink_kind::synchronization, name_at(facts_->source, outer_operator(synchronized)),
                on_host);
        } else if (on_host < shortest_stall) {
            add(sink_kind::launch_bound, {}, on_host);
        } else {
            add_stall(shares);
        }
    }

    void add_stall(std::vector<gap_share> const& shares) {
        cause_totals totals{facts_->source};
        for (auto const& share : shares) {
            if (share.cause != idle_cause::data_loader && is_the_hosts(share)) {
                totals.add(share);
            }
        }
        for (auto const& [key, share] : totals.entries()) {
            add(sink_kind::host_stall, facts_->common_name(share.row), share.time);
        }
    }

    /// The judged time that those of `events` cover which pass `is_wanted`.
    template <class Test>
    [[nodiscard]] nanoseconds covered_by(device_events_view events, Test is_wanted) const {
        nanoseconds covered = 0;
        for_each_covered_part(*facts_, events, is_wanted, [&](interval span) {
            for_each_part_in(windows_, span, [&](interval part) { covered += length(part); });
        });
        return covered;
    }

    void add_exposed_work(device_events_view events) {
        auto const parts = busy_parts([&](auto is_wanted) {
            return covered_by(events,
                              [&](event_row row) { return is_wanted(facts_->type_of(row)); });
        });
        auto const with_pageable = covered_by(events, [&](event_row row) {
            return facts_->type_of(row) != kernel_type::memory ||
                   is_pageable(name_at(facts_->source, row)) == true;
        });
        auto const pageable = with_pageable - parts.compute_ns - parts.exposed_communication_ns;
        judged_ = saturating_add(judged_, busy_time(parts));
        add(sink_kind::pageable_copies, {}, pageable, 0);
        add(sink_kind::other_copies, {}, parts.exposed_memory_ns - pageable, 0);
        add(sink_kind::communication, {}, parts.exposed_communication_ns, 0);
    }

    interpreted_trace const* facts_;
    gap_observer observe_;
    std::vector<interval> windows_; // The time that is judged, merged.
    nanoseconds judged_ = 0;
    interval gap_;
    std::map<std::pair<sink_kind, std::string>, time_sink> sinks_;
};

} // namespace runlens::detail
