#pragma once

#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/core/detail/ascii.hpp>

#include <algorithm>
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

RUNLENS_INLINE step_index::step_index(trace const& source, std::string_view marker) {
    std::map<std::int64_t, step_range> by_number;
    for (auto const& step : numbered(source, rows_of_steps(source, marker))) {
        auto& kept = by_number.try_emplace(step.number, step).first->second;
        if (length(step.span) > length(kept.span)) { // Of two with one number, the longer wins.
            kept = step;
        }
    }
    for (auto const& [number, step] : by_number) {
        by_start_.push_back(step);
        rows_.push_back(step.row);
    }
    std::stable_sort(by_start_.begin(), by_start_.end(),
                     [](auto const& a, auto const& b) { return a.span.start < b.span.start; });
    std::sort(rows_.begin(), rows_.end());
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
    return work.launch == no_event ? nullptr : step_at(source.events.start[work.launch]);
}

RUNLENS_INLINE std::vector<event_row> step_index::rows_of_steps(trace const& source,
                                                                std::string_view marker) {
    if (!marker.empty()) {
        return host_events_named(source,
                                 [&](std::string_view name) { return name.starts_with(marker); });
    }
    auto const steps = host_events_with(source, event_role::step);
    return steps.empty() ? host_events_with(source, event_role::batch) : steps;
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
        if (number || steps.empty() || span.end > steps.back().span.end) {
            steps.push_back({number.value_or(std::ssize(steps)), span, row});
        }
    }
    return steps;
}

} // namespace runlens::detail
