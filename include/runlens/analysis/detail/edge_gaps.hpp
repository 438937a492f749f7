#pragma once

// A profiler that starts or stops while the device is at work may catch a stray event or two, a
// long way from the rest. The gap says nothing about the job.

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/detail/fmt.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <string>

namespace runlens::detail {

class edge_gap_finder {
public:
    explicit edge_gap_finder(interpreted_trace const& facts) : facts_{&facts} {
        for (auto const events : split_by_device(facts.events)) {
            devices_[events.front().device] = events;
        }
    }

    /// If `gap` is such a gap, the `FROM:TO` in milliseconds that leaves it out. Time in which the
    /// host was late is the job's own, however near the edge it is, and does not count.
    [[nodiscard]] std::optional<std::string> window_without(idle_gap const& gap) const {
        constexpr nanoseconds shortest_gap = 1'000'000;
        constexpr double least_share_of_span = 0.25;
        constexpr double most_stray_events = 0.02;
        auto const queued = gap.span.end - gap.ready;
        if (queued < shortest_gap) {
            return std::nullopt;
        }
        auto const events = devices_.at(gap.next.device);
        auto const span = facts_->counted_span(events.back().row).end -
                          facts_->counted_span(events.front().row).start;
        auto const after =
            std::partition_point(events.begin(), events.end(), [&](auto const& work) {
                return facts_->source.events.start[work.row] < gap.span.end;
            });
        bool const leads = ratio(after - events.begin(), std::ssize(events)) <= most_stray_events;
        bool const trails = ratio(events.end() - after, std::ssize(events)) <= most_stray_events;
        if (ratio(queued, span) < least_share_of_span || !(leads || trails)) {
            return std::nullopt;
        }
        auto const milliseconds = [origin = first_event_start(facts_->source)](nanoseconds time) {
            return fmt::format("{:.3f}", static_cast<double>(time - origin) / 1e6);
        };
        return leads ? milliseconds(gap.span.end) + ':' : ':' + milliseconds(gap.span.start);
    }

private:
    interpreted_trace const* facts_;
    std::map<std::int64_t, device_events_view> devices_;
};

} // namespace runlens::detail
