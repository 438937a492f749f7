#pragma once

// Finds where the time of one rank is lost.

#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/edge_gaps.hpp>
#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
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

class sink_finder {
public:
    /// Told of each part of an idle gap: its kind, its time and the whole gap.
    using gap_observer = std::function<void(sink_kind, nanoseconds, interval)>;

    explicit sink_finder(shared_indices const& shared, gap_observer observe = {})
        : shared_{&shared}, observe_{std::move(observe)} {}

    std::vector<time_sink> find() && {
        gap_explainer explainer{*shared_};
        edge_gap_finder const edges{*shared_};
        shared_->for_each_gap([&](idle_gap gap) {
            gap_ = gap.span;
            if (auto const window = edges.window_without(gap)) {
                add(sink_kind::edge_gap, *window, gap.span.end - gap.ready);
                gap.span.end = gap.ready;
            }
            add_gap(explainer.explain(gap));
        });
        for (auto const events : split_by_device(shared_->events)) {
            add_exposed_work(events);
        }
        return ranked_values(std::move(sinks_), &time_sink::time_ns);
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

    /// `aten::item` says more than the `aten::_local_scalar_dense` and the call inside it.
    [[nodiscard]] event_row outer_operator(event_row call) const {
        constexpr int most_levels = 8;
        auto row = call;
        for (int level = 0; level < most_levels; ++level) {
            auto const parent = shared_->host().parent(row);
            if (!has_role(shared_->source, parent, event_role::built_in_operator)) {
                break;
            }
            row = parent;
        }
        return row;
    }

    void add_gap(std::vector<gap_share> const& shares) {
        constexpr nanoseconds shortest_stall = 1'000'000;
        nanoseconds loading = 0;
        nanoseconds on_host = 0;
        event_row synchronized = no_event;
        for (auto const& share : shares) {
            if (share.cause == idle_cause::data_loader) {
                loading += share.time;
            } else if (class_of(share.cause) == idle_class::host_wait) {
                on_host += share.time;
                if (synchronized == no_event && share.cause == idle_cause::synchronizing_call) {
                    synchronized = share.row;
                }
            } else {
                add(sink_of_queued(share.cause), activity_name(shared_->source, share.row),
                    share.time);
            }
        }
        add(sink_kind::data_loader, {}, loading);

        // Had the host not waited, it could have been at most that far ahead. A longer pause has
        // another cause.
        if (synchronized != no_event &&
            on_host <= std::max(shortest_stall, shared_->source.events.duration[synchronized])) {
            add(sink_kind::synchronization, name_at(shared_->source, outer_operator(synchronized)),
                on_host);
        } else if (on_host < shortest_stall) {
            add(sink_kind::launch_bound, {}, on_host);
        } else {
            add_stall(shares);
        }
    }

    void add_stall(std::vector<gap_share> const& shares) {
        cause_totals totals{shared_->source};
        for (auto const& share : shares) {
            if (share.cause != idle_cause::data_loader &&
                class_of(share.cause) == idle_class::host_wait) {
                totals.add(share);
            }
        }
        for (auto const& [key, share] : totals.entries()) {
            add(sink_kind::host_stall, activity_name(shared_->source, share.row), share.time);
        }
    }

    void add_exposed_work(device_events_view events) {
        auto const& source = shared_->source;
        auto const whole = break_down_busy_time(*shared_, events);
        auto const with_pageable = time_covered(*shared_, events, [&](event_row row) {
            return shared_->type_of(row) != kernel_type::memory ||
                   is_pageable(name_at(source, row)) == true;
        });
        auto const pageable = with_pageable - whole.compute_ns - whole.exposed_communication_ns;
        add(sink_kind::pageable_copies, {}, pageable, 0);
        add(sink_kind::other_copies, {}, whole.exposed_memory_ns - pageable, 0);
        add(sink_kind::communication, {}, whole.exposed_communication_ns, 0);
    }

    shared_indices const* shared_;
    gap_observer observe_;
    interval gap_;
    std::map<std::pair<sink_kind, std::string>, time_sink> sinks_;
};

} // namespace runlens::detail
