#pragma once

// Which host ranges are steps, and which step a time lies in.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

constexpr bool is_host_range(event_kind kind) {
    return kind == event_kind::host_operator || kind == event_kind::annotation ||
           kind == event_kind::python_frame || kind == event_kind::runtime_call;
}

/// The rows of the host ranges whose name passes `test`, which is asked once for each name.
template <class Test>
std::vector<event_row> host_ranges_named(trace const& source, Test test) {
    std::vector<std::optional<bool>> passes(source.symbols.size());
    std::vector<event_row> rows;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (auto const kind = source.events.kind[row];
            is_host_range(kind) || kind == event_kind::other) {
            auto& verdict = passes[source.events.name[row]];
            verdict = verdict ? verdict : test(name_at(source, row));
            if (*verdict) {
                rows.push_back(row);
            }
        }
    }
    std::stable_sort(rows.begin(), rows.end(), [&](auto a, auto b) {
        return source.events.start[a] < source.events.start[b];
    });
    return rows;
}

struct step_range {
    std::int64_t number;
    interval span;
    event_row row;
};

class step_index {
public:
    /// A marker with no `#N` is numbered by its order, from 0. Of two ranges with one number, the
    /// longer is the step.
    step_index(trace const& source, std::string_view marker) {
        std::map<std::int64_t, step_range> by_number;
        auto const add = [&](std::int64_t number, event_row row) {
            step_range const step{number, interval_at(source, row), row};
            auto& kept = by_number.try_emplace(number, step).first->second;
            kept = length(step.span) > length(kept.span) ? step : kept;
        };
        auto const prefix = marker.empty() ? std::string_view{"ProfilerStep#"} : marker;
        std::int64_t order = 0;
        for (auto const row : host_ranges_named(
                 source, [&](std::string_view name) { return name.starts_with(prefix); })) {
            auto const name = name_at(source, row);
            auto const number = contains(name, "#")
                                    ? parse_integer(name.substr(name.rfind('#') + 1))
                                    : std::nullopt;
            if (number || !marker.empty()) {
                add(number.value_or(order++), row);
            }
        }
        bool const has_numbered_annotations =
            by_number.empty() && marker.empty() && source.symbols.find("step_num"); // JAX's.
        for (event_row row = 0; has_numbered_annotations && row < event_count(source); ++row) {
            if (auto const number = integer_argument(source, row, "step_num");
                number && source.events.kind[row] == event_kind::annotation) {
                add(*number, row);
            }
        }
        for (auto const& entry : by_number) {
            by_start_.push_back(entry.second);
        }
        std::stable_sort(by_start_.begin(), by_start_.end(),
                         [](auto const& a, auto const& b) { return a.span.start < b.span.start; });
    }

    /// By start.
    [[nodiscard]] std::vector<step_range> const& ranges() const { return by_start_; }

    /// The step in which the event's launch starts; null if there is none.
    [[nodiscard]] step_range const* step_of(trace const& source, device_event const& work) const {
        if (work.launch == no_event) {
            return nullptr;
        }
        auto const time = source.events.start[work.launch];
        auto const after =
            std::partition_point(by_start_.begin(), by_start_.end(),
                                 [&](auto const& step) { return step.span.start <= time; });
        return after != by_start_.begin() && time < std::prev(after)->span.end ? &*std::prev(after)
                                                                               : nullptr;
    }

private:
    std::vector<step_range> by_start_;
};

} // namespace runlens::detail
