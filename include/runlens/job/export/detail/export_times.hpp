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

inline void append_microseconds(std::string& out, nanoseconds time) {
    fmt::format_int const whole{std::abs(time / 1000)};
    fmt::format_int const thousandths{1000 + std::abs(time % 1000)};
    out.append(time < 0 ? 1 : 0, '-').append(whole.data(), whole.size());
    (out += '.').append(thousandths.data() + 1, 3);
}

inline std::string microseconds_text(nanoseconds time) {
    std::string text;
    append_microseconds(text, time);
    return text;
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

} // namespace runlens::detail
