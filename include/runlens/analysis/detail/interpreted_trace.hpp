#pragma once

// The one place that says what an event means: its step, phase, category, operator and place in the
// user's code, and what the host was doing in a range. Every table, the replay and the timeline are
// tallies over these answers.

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/call_tree.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/lost_records.hpp>
#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/idle_cause.hpp>
#include <runlens/analysis/training_phase.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/kernel_category.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace runlens::detail {

/// What a thread does while some range is its innermost.
struct host_activity {
    idle_cause kind = idle_cause::untraced_code; ///< One of the causes of host wait.
    event_row row = no_event;                    ///< The range to name, if there is one.
};

/// Each part is known only in a trace that was recorded with stacks.
struct code_place {
    std::optional<std::string_view> module{};
    std::optional<std::string_view> file{};
    std::string_view function{}; ///< Empty without a `file`.
    std::optional<std::int64_t> line{};
};

/// Each column is filled on first use, with no lock.
struct lazy_columns {
    std::optional<host_timeline> host{};
    std::optional<call_tree> tree{};
    std::optional<bool> implies_forward{};
    std::vector<event_row> modules{}; ///< The innermost around each row, as are `user_frames`.
    std::vector<event_row> user_frames{};
    std::vector<std::optional<kernel_category>> kernel_categories{}; ///< By name, as is the next.
    std::vector<std::optional<kernel_category>> operator_categories{};
    std::unordered_map<symbol, std::string> short_names{};
};

struct interpreted_trace {
    trace const& source;
    analysis_options options;
    std::vector<bool> launches_work = launches_with_work(source); ///< By row.
    std::vector<event_row> lost_launches = unserved_launches(source);
    step_index steps{source, options.step_marker, lost_launches};
    scope_filter scope{source, options.scope, steps};
    device_events_view events{source.device_events}; ///< Those in scope, by device and start.
    std::shared_ptr<std::vector<device_event>> selection{}; ///< Holds them, if they are not all.
    mutable lazy_columns columns{};
    kernel_types type_of{source, options.rules, collective_copies()};

    [[nodiscard]] host_timeline const& host() const {
        return columns.host ? *columns.host : columns.host.emplace(source, steps);
    }

    [[nodiscard]] call_tree const& tree() const;

    /// The peer copies that a collective launched in place of a kernel, in order.
    [[nodiscard]] std::vector<event_row> collective_copies() const;

    /// Null if no step launched the event.
    [[nodiscard]] step_range const* step_of(device_event const& work) const {
        return steps.step_of(source, work);
    }

    /// The phase of a host range's own time, and of the work that hangs under it in the tree.
    [[nodiscard]] std::optional<training_phase> phase_in(event_row range) const;

    [[nodiscard]] kernel_category category_of(device_event const& work) const;

    /// The innermost operator's name, or what stands for it: `(none)` or `(graph: matmul)`.
    [[nodiscard]] std::string_view operator_name_of(device_event const& work) const;

    /// For any row of the tree.
    [[nodiscard]] code_place place_of(event_row row) const;

    /// `innermost` may be `no_event`.
    [[nodiscard]] host_activity activity_in(event_row innermost) const;

    /// Whether a person would look for all inside the range under its name: `aten::item` says more
    /// than the operators and calls in it, and a data loader more than its parts.
    [[nodiscard]] bool stands_for_its_parts(event_row row) const;

    /// A range that the program named, a step's included.
    [[nodiscard]] bool is_annotation(event_row row) const;

    /// The name under which alike ranges add up: with no step's number and no object's address.
    /// Empty for `no_event`.
    [[nodiscard]] std::string_view common_name(event_row row) const;

    [[nodiscard]] std::string const& short_name_at(event_row row) const;

    [[nodiscard]] std::string_view kernel_label(event_row row) const {
        return options.short_names ? short_name_at(row) : name_at(source, row);
    }

    /// For a host range or an instant.
    [[nodiscard]] bool in_scope(event_row row) const {
        return scope.admits(source.events.start[row]);
    }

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
};

/// The whole spans of those of `events` that compute.
std::vector<interval> computation_among(interpreted_trace const& facts, device_events_view events);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/interpreted_trace.ipp>
#endif
