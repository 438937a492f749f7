#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/step_timing.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace runlens::detail {

/// What analyses share. The caches are filled on first use, with no lock.
struct shared_indices {
    trace const& source;
    analysis_options options;
    kernel_types type_of{source, options.rules};
    step_index steps{source, options.step_marker};
    scope_filter scope{source, options.scope, steps};
    device_events_view events{source.device_events}; ///< Those in scope, by device and start.
    std::shared_ptr<std::vector<device_event>> selection{}; ///< Holds them, if they are not all.
    mutable std::optional<host_timeline> host_cache{};
    mutable std::unordered_map<symbol, std::string> short_name_cache{};
    mutable std::optional<std::vector<event_row>> lost_launch_cache{};
    mutable std::optional<std::vector<timed_step>> timed_step_cache{};

    /// As much of a device event as the window holds.
    [[nodiscard]] interval counted_span(event_row row) const {
        return scope.clip(interval_at(source, row));
    }

    [[nodiscard]] nanoseconds counted_time(event_row row) const {
        return length(counted_span(row));
    }

    /// The gaps in scope among `all`, which are events of one device, cut to the window.
    template <class Visit>
    void for_each_gap_among(device_events_view all, Visit visit) const {
        for_each_idle_gap(source, all, [&](idle_gap gap) {
            gap.queued_for = gap.span.end - gap.ready;
            gap.span = scope.clip(gap.span);
            gap.ready = std::clamp(gap.ready, gap.span.start, gap.span.end);
            if (length(gap.span) > 0 && scope.admits_launch_of(source, gap.next)) {
                visit(gap);
            }
        });
    }

    /// The gaps of the devices that have events in scope, in their order.
    template <class Visit>
    void for_each_gap(Visit visit) const {
        for (auto const all : split_by_device(source.device_events)) {
            if (std::ranges::binary_search(events, all.front().device, {}, &device_event::device)) {
                for_each_gap_among(all, visit);
            }
        }
    }

    /// A wait that the window cuts keeps the class that it has as a whole.
    [[nodiscard]] idle_split classes_of(idle_gap const& gap) const;

    [[nodiscard]] std::vector<event_row> const& lost_launches() const;

    /// They follow `steps.ranges()`, and do not depend on the scope.
    [[nodiscard]] std::vector<timed_step> const& timed_steps() const;

    [[nodiscard]] host_timeline const& host() const {
        return host_cache ? *host_cache : host_cache.emplace(source);
    }

    [[nodiscard]] std::string const& short_name_at(event_row row) const;

    [[nodiscard]] std::string_view kernel_label(event_row row) const {
        return options.short_names ? short_name_at(row) : name_at(source, row);
    }

    /// A step's own range, whether or not the marker chose it, says nothing of what the host did.
    [[nodiscard]] bool is_step_range(event_row row) const;

    /// For a host range or an instant.
    [[nodiscard]] bool in_scope(event_row row) const {
        return scope.admits(source.events.start[row]);
    }
};

/// The whole spans of those of `events` that compute.
std::vector<interval> computation_among(shared_indices const& shared, device_events_view events);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/shared_indices.ipp>
#endif
