#pragma once

// An export starts at time 0, since Perfetto drops negative times and reads large ones as doubles.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/trace/readers/detail/chrome/kineto.hpp>
#include <runlens/trace/readers/detail/json/json_scanner.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>

namespace runlens::detail {

inline std::string microseconds_text(nanoseconds time) {
    auto const thousandths = fmt::format_int{1000 + std::abs(time % 1000)}.str();
    return (time < 0 ? "-" : "") + fmt::format_int{std::abs(time / 1000)}.str() + '.' +
           thousandths.substr(1);
}

inline std::optional<nanoseconds> earliest_start(trace const& source) {
    std::optional<nanoseconds> earliest;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (source.events.kind[row] != event_kind::discarded) {
            earliest = std::min(source.events.start[row], earliest.value_or(greatest_time));
        }
    }
    return earliest;
}

/// Whether the reader left out device events whose time was lost.
inline bool has_lost_times(trace const& source) {
    return std::ranges::any_of(source.diagnostics, [](auto const& found) {
        return found.code == diagnostic_code::zero_timestamp;
    });
}

/// In a trace that `has_lost_times`, these are the events.
inline bool is_device_event_at_zero(raw_event const& event) {
    return parse_microseconds(event.ts.text) == 0 &&
           is_device_work(kind_of_category(event.cat.text));
}

/// The event's text with its `ts` counted from `origin`. The name of a track has a `ts` that means
/// nothing and may lie before the origin; it becomes 0.
inline std::string counted_from(nanoseconds origin, raw_event const& event) {
    std::string text{event.text};
    if (auto const time = parse_microseconds(event.ts.text)) {
        std::size_t const quote = is_string(event.ts) ? 1 : 0;
        auto const at = static_cast<std::size_t>(event.ts.text.data() - event.text.data());
        text.replace(at - quote, event.ts.text.size() + 2 * quote,
                     microseconds_text(std::max<nanoseconds>(*time - origin, 0)));
    }
    return text;
}

} // namespace runlens::detail
