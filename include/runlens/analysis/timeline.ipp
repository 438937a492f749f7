#pragma once

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/host_timeline.hpp>
#include <runlens/analysis/detail/median_step.hpp>
#include <runlens/analysis/detail/shared_indices.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/step_timing.hpp>
#include <runlens/analysis/timeline.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/kernel_type.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

constexpr slice_kind slice_kind_of(kernel_type type) {
    switch (type) {
    case kernel_type::communication:
        return slice_kind::communication;
    case kernel_type::memory:
        return slice_kind::memory;
    case kernel_type::computation:
        break;
    }
    return slice_kind::computation;
}

class timeline_sketcher {
public:
    explicit timeline_sketcher(shared_indices const& shared)
        : shared_{&shared}, source_{&shared.source} {}

    timeline_sketch sketch() && {
        choose_span();
        std::map<std::pair<std::int64_t, std::int64_t>, lane_rows> streams;
        for (auto const& work : shared_->events) {
            add(streams[{work.device, work.stream}], work.row);
        }
        std::map<std::uint32_t, lane_rows> threads;
        for (event_row row = 0; row < event_count(*source_); ++row) {
            if (is_shown_on_host(row)) {
                add(threads[source_->events.track[row]], row);
            }
        }
        constexpr std::size_t most_threads = 3;
        constexpr std::size_t most_streams = 12;
        add_busiest(threads, most_threads, [&](std::uint32_t lane) {
            return "thread " + std::string{source_->symbols[source_->tracks[lane].tid]};
        });
        add_busiest(streams, most_streams, [](auto const& key) {
            return "device " + std::to_string(key.first) + " stream " + std::to_string(key.second);
        });
        result_.span_ns = length(span_);
        return std::move(result_);
    }

private:
    struct lane_rows {
        std::vector<event_row> rows;
        nanoseconds busy = 0;
    };

    /// The step of median time; without steps, all device events; without those, all of the host's.
    void choose_span() {
        std::optional<interval> span;
        if (auto const chosen = median_step(*shared_)) {
            result_.step = shared_->steps.ranges()[*chosen].number;
            span = shared_->timed_steps()[*chosen].span;
        } else {
            for (auto const& work : shared_->events) {
                widen(span, interval_at(*source_, work.row));
            }
        }
        if (!span) {
            for (event_row row = 0; row < event_count(*source_); ++row) {
                if (is_host_range(source_->events.kind[row])) {
                    widen(span, interval_at(*source_, row));
                }
            }
        }
        span_ = span.value_or(interval{});
    }

    /// Operators, calls and annotations, but for those that take up half of the picture. What they
    /// hold is shown in their place.
    [[nodiscard]] bool is_shown_on_host(event_row row) const {
        auto const kind = source_->events.kind[row];
        return is_host_range(kind) && kind != event_kind::python_frame &&
               !shared_->steps.is_step(row) &&
               (kind == event_kind::runtime_call || shared_->host().roles(row).data_loader ||
                source_->events.duration[row] <= length(span_) / 2);
    }

    [[nodiscard]] interval clipped(event_row row) const {
        auto const whole = interval_at(*source_, row);
        return {std::max(whole.start, span_.start), std::min(whole.end, span_.end)};
    }

    void add(lane_rows& lane, event_row row) const {
        if (auto const part = clipped(row); part.start < part.end) {
            lane.rows.push_back(row);
            lane.busy = saturating_add(lane.busy, length(part));
        }
    }

    template <class Lanes, class Label>
    void add_busiest(Lanes& lanes, std::size_t most, Label label) {
        std::vector<typename Lanes::value_type*> used;
        for (auto& lane : lanes) {
            if (!lane.second.rows.empty()) {
                used.push_back(&lane);
            }
        }
        std::stable_sort(used.begin(), used.end(),
                         [](auto* a, auto* b) { return a->second.busy > b->second.busy; });
        result_.lanes_left_out +=
            static_cast<std::int64_t>(used.size() - std::min(used.size(), most));
        used.resize(std::min(used.size(), most));
        for (auto* const lane : used) {
            result_.lanes.push_back({label(lane->first), slices_of(std::move(lane->second.rows))});
        }
    }

    [[nodiscard]] std::vector<timeline_slice> slices_of(std::vector<event_row> rows) const {
        constexpr nanoseconds columns = 400;
        auto const column = length(span_) / columns;
        std::stable_sort(rows.begin(), rows.end(), [&](event_row a, event_row b) {
            return std::pair{clipped(a).start, clipped(b).end} <
                   std::pair{clipped(b).start, clipped(a).end};
        });
        std::vector<timeline_slice> slices;
        std::vector<event_row> longest; // Of each slice.
        auto drawn_until = span_.start;
        for (auto const row : rows) {
            interval const part{std::max(clipped(row).start, drawn_until), clipped(row).end};
            if (part.start >= part.end) {
                continue; // It lies inside the one before.
            }
            drawn_until = part.end;
            auto const start = part.start - span_.start;
            if (slices.empty() || length(part) >= column ||
                start - slices.back().start_ns >= column) {
                slices.push_back({start, length(part), length(part)});
                longest.push_back(row);
                continue;
            }
            slices.back().duration_ns = start + length(part) - slices.back().start_ns;
            slices.back().busy_ns += length(part);
            ++slices.back().events;
            if (length(part) > length(clipped(longest.back()))) {
                longest.back() = row;
            }
        }
        for (std::size_t i = 0; i < slices.size(); ++i) {
            name_slice(slices[i], longest[i]);
        }
        return slices;
    }

    void name_slice(timeline_slice& slice, event_row row) const {
        constexpr std::size_t longest_name = 80;
        if (is_device_work(source_->events.kind[row])) {
            slice.kind = slice_kind_of(shared_->type_of(row));
            slice.name = fit(shared_->short_name_at(row), longest_name);
        } else {
            slice.kind = slice_kind::host;
            slice.name = fit(name_at(*source_, row), longest_name);
        }
    }

    shared_indices const* shared_;
    trace const* source_;
    interval span_;
    timeline_sketch result_;
};

} // namespace detail

RUNLENS_INLINE timeline_sketch sketch_timeline(trace_context const& context) {
    return detail::timeline_sketcher{context.indices()}.sketch();
}

} // namespace runlens
