#pragma once

#include <runlens/analysis/detail/cut_steps.hpp>
#include <runlens/analysis/detail/launch_period.hpp>
#include <runlens/analysis/detail/repeating_ranges.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::vector<event_row> host_events_with(trace const& source, event_role role) {
    return host_events_where(source, [&](event_row row) { return has_role(source, row, role); });
}

RUNLENS_INLINE step_index::step_index(trace const& source, std::string_view marker,
                                      std::vector<event_row> const& lost_launches) {
    index_steps(source, find_steps(source, marker), lost_launches);
}

RUNLENS_INLINE step_index::step_index(trace const& source,
                                      std::vector<event_row> const& lost_launches)
    : source_{step_source::batches} {
    index_steps(source, batches_of(source), lost_launches);
}

RUNLENS_INLINE void step_index::index_steps(trace const& source,
                                            std::vector<step_range> const& found,
                                            std::vector<event_row> const& lost_launches) {
    std::map<std::int64_t, step_range> by_number;
    for (auto const& step : found) {
        auto& kept = by_number.try_emplace(step.number, step).first->second;
        if (length(step.span) > length(kept.span)) { // Of two with one number, the longer wins.
            kept = step;
        }
    }
    for (auto const& [number, step] : by_number) {
        by_start_.push_back(step);
    }
    std::stable_sort(by_start_.begin(), by_start_.end(),
                     [](auto const& a, auto const& b) { return a.span.start < b.span.start; });
    for (auto const& step : by_start_) {
        places_by_track_[step.track].push_back(place_of(step));
    }
    if (places_by_track_.size() == 1) {
        places_by_track_.clear();
    }
    if (!by_start_.empty()) {
        note_batches(source);
        time_steps(source, lost_launches);
    }
}

RUNLENS_INLINE std::vector<step_range> step_index::batches_of(trace const& source) {
    if (std::ranges::none_of(source.roles,
                             [](role_set roles) { return roles.has(event_role::batch); })) {
        return {};
    }
    auto batches = numbered(source, host_events_with(source, event_role::batch));
    for (auto const row : host_events_with(source, event_role::batch_part)) {
        auto const part = interval_at(source, row);
        auto const next = std::ranges::upper_bound(
            batches, part.start, {}, [](step_range const& batch) { return batch.span.start; });
        if (next != batches.begin()) {
            auto& end = std::prev(next)->span.end;
            end = std::max(end,
                           next == batches.end() ? part.end : std::min(part.end, next->span.start));
        }
    }
    return batches;
}

inline batch_details together(batch_details const& one, batch_details const& other) {
    return {.phase = one.phase == other.phase ? one.phase : serving_phase::mixed,
            .tokens = one.tokens && other.tokens ? std::optional{*one.tokens + *other.tokens}
                                                 : std::nullopt};
}

RUNLENS_INLINE void step_index::note_batches(trace const& source) {
    for (auto const& batch : batches_of(source)) {
        if (auto const* const found = step_at(batch.span.start)) {
            auto const* const stated = source.internal.batches.find(batch.row);
            auto const details = stated == nullptr ? batch_details{} : *stated;
            auto& step = by_start_[place_of(*found)];
            step.batch = step.batch ? together(*step.batch, details) : details;
            ++step.batches;
        }
    }
}

RUNLENS_INLINE step_range const* step_index::typical() const {
    std::vector<step_range const*> whole;
    for (auto const& step : by_start_) {
        if (!step.cut_short) {
            whole.push_back(&step);
        }
    }
    std::ranges::stable_sort(whole, {}, [](step_range const* step) { return length(step->time); });
    return whole.empty() ? nullptr : whole[(whole.size() - 1) / 2];
}

RUNLENS_INLINE step_range const* step_index::latest_at(nanoseconds time) const {
    auto const after =
        std::partition_point(by_start_.begin(), by_start_.end(),
                             [&](auto const& step) { return step.span.start <= time; });
    return after == by_start_.begin() ? nullptr : &*std::prev(after);
}

RUNLENS_INLINE step_range const* step_index::step_at(nanoseconds time) const {
    auto const* const step = latest_at(time);
    return step != nullptr && time < step->span.end ? step : nullptr;
}

RUNLENS_INLINE step_range const* step_index::step_of(trace const& source,
                                                     device_event const& work) const {
    if (work.launch == no_event) {
        return nullptr;
    }
    auto const time = source.events.start[work.launch];
    if (auto const own = places_by_track_.find(source.events.track[work.launch]);
        own != places_by_track_.end()) {
        auto const after = std::ranges::upper_bound(
            own->second, time, {}, [&](std::size_t place) { return by_start_[place].span.start; });
        if (after != own->second.begin() && time < by_start_[*std::prev(after)].span.end) {
            return &by_start_[*std::prev(after)];
        }
    }
    return step_at(time);
}

RUNLENS_INLINE std::vector<step_range> step_index::find_steps(trace const& source,
                                                              std::string_view marker) {
    std::vector<step_range> steps;
    auto const take = [&](step_source from, std::vector<step_range> found) {
        steps = std::move(found);
        source_ = steps.empty() ? std::nullopt : std::optional{from};
        return !steps.empty();
    };
    if (!marker.empty()) {
        auto const is_marked = [&](std::string_view name) { return name.starts_with(marker); };
        take(step_source::marker, numbered(source, host_events_named(source, is_marked)));
        return steps;
    }
    if (take(step_source::profiler, numbered(source, host_events_with(source, event_role::step))) ||
        take(step_source::batches, batches_of(source))) {
        return steps;
    }
    auto const launched = launched_in_order(source);
    std::vector<nanoseconds> launch_times;
    for (auto const& work : launched) {
        launch_times.push_back(source.events.start[work.launch]);
    }
    auto const annotations = host_events_where(
        source, [&](event_row row) { return source.events.kind[row] == event_kind::annotation; });
    auto const optimizers = host_events_where(source, [&](event_row row) {
        return source.roles[row].has_any_of({event_role::optimizer, event_role::named_optimizer});
    });
    if (!take(step_source::numbered_range,
              numbered_ranges(source, annotations, launched, launch_times)) &&
        !take(step_source::optimizer, optimizer_stretches(source, optimizers, launch_times))) {
        take(step_source::launch_period, launch_periods(source, launched, launch_times));
    }
    return steps;
}

RUNLENS_INLINE std::optional<std::int64_t> step_index::stated_number(trace const& source,
                                                                     event_row row) {
    if (auto const* const number = source.internal.step_numbers.find(row)) {
        return *number;
    }
    auto const name = name_at(source, row);
    return contains(name, "#") ? parse_integer(name.substr(name.rfind('#') + 1)) : std::nullopt;
}

RUNLENS_INLINE std::vector<step_range> step_index::numbered(trace const& source,
                                                            std::vector<event_row> const& rows) {
    std::vector<step_range> steps;
    for (auto const row : rows) {
        auto const number = stated_number(source, row);
        auto const span = interval_at(source, row);
        auto const track = source.events.track[row];
        if (number || steps.empty() || span.end > steps.back().span.end ||
            (track != steps.back().track &&
             name_at(source, row) == name_at(source, steps.back().row))) {
            steps.push_back({number.value_or(std::ssize(steps)), span, track, row});
        }
    }
    return steps;
}

/// What stands in for the end of the step before `first`: the end of the work that was launched
/// earlier, or the time for which the device's queue held its first event back.
inline nanoseconds end_of_earlier_work(trace const& source, step_index const& steps,
                                       step_range const& first) {
    device_event const* opening = nullptr;
    std::optional<std::int64_t> lowest_id;
    for (auto const& work : source.device_events) {
        if (steps.step_of(source, work) != &first) {
            continue;
        }
        if (opening == nullptr ||
            source.events.start[work.row] < source.events.start[opening->row]) {
            opening = &work;
        }
        if (auto const id = correlation_at(source, work.row);
            id && (!lowest_id || id < lowest_id)) {
            lowest_id = id;
        }
    }
    auto const is_earlier = [&](device_event const& work) {
        if (work.launch != no_event) {
            return source.events.start[work.launch] < first.span.start;
        }
        auto const id = correlation_at(source, work.row);
        return id && id < lowest_id;
    };
    auto end = first.span.start;
    if (opening != nullptr) {
        end = saturating_add(end, source.events.start[opening->row] -
                                      interval_at(source, opening->launch).end);
    }
    for (auto const& work : source.device_events) {
        if (is_earlier(work)) {
            end = std::max(end, interval_at(source, work.row).end);
        }
    }
    return std::min(end, greatest_time);
}

RUNLENS_INLINE void step_index::time_steps(trace const& source,
                                           std::vector<event_row> const& lost_launches) {
    std::vector<step_size> sizes(by_start_.size());
    for (auto& step : by_start_) {
        step.time = step.span;
    }
    for (auto const& work : source.device_events) {
        if (auto const* const step = step_of(source, work)) {
            auto& end = by_start_[place_of(*step)].time.end;
            end = std::max(end, interval_at(source, work.row).end);
            ++sizes[place_of(*step)].device_events;
        }
    }
    for (auto const launch : lost_launches) {
        if (auto const* const step = step_at(source.events.start[launch])) {
            ++sizes[place_of(*step)].lost_launches;
        }
    }

    auto previous_end = end_of_earlier_work(source, *this, by_start_.front());
    for (std::size_t i = 0; i < by_start_.size(); ++i) {
        auto& step = by_start_[i];
        // A server may wait for requests, and a profiler may skip steps.
        step.follows_directly =
            i > 0 && !step.batch && step.number == saturating_add(by_start_[i - 1].number, 1);
        step.time.start =
            step.follows_directly ? previous_end : std::max(step.time.start, previous_end);
        step.time.end = previous_end = std::max(step.time.end, step.time.start);
        sizes[i].time = length(step.time);
    }
    auto const cut = find_cut_steps(sizes, by_start_.back().batch.has_value());
    for (std::size_t i = 0; i < by_start_.size(); ++i) {
        by_start_[i].cut_short = cut[i];
    }
}

} // namespace runlens::detail
