#pragma once

#include <runlens/core/reflect.hpp>
#include <runlens/trace/detail/trace_log.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace runlens::detail {

constexpr std::string_view describe(trace_fault fault) {
    switch (fault) {
    case trace_fault::truncated:
        return "the file is truncated; the complete events were kept";
    case trace_fault::corrupt_stream:
        return "the compressed data is corrupt; what was read before that was kept, and may be "
               "wrong";
    case trace_fault::trailing_data:
        return "data after the end of the trace was not read";
    case trace_fault::bare_quote:
        return "a string holds quotes that are not escaped; repaired";
    case trace_fault::control_character:
        return "a string holds a raw control character; repaired";
    case trace_fault::bad_escape:
        return "a string holds backslashes that are no escapes; kept as written";
    case trace_fault::bad_value:
        return "a value is missing or is not JSON; kept as text, if there was any";
    case trace_fault::bad_punctuation:
        return "a comma or bracket is missing or extra; repaired";
    case trace_fault::unreadable_text:
        return "text that could not be repaired was skipped";
    case trace_fault::invalid_utf8:
        return "a name is not valid UTF-8; its bad bytes are shown as U+FFFD";
    case trace_fault::bad_metadata:
        return "an entry of the file's metadata could not be read; left out";
    case trace_fault::bad_event:
        return "an event lacks a usable `ph`, `ts` or `dur`; left out";
    case trace_fault::negative_duration:
        return "an event has a negative duration; left out";
    case trace_fault::zero_timestamp:
        return "a device event is at time 0, long before all others; left out";
    case trace_fault::unpaired_event:
        return "a `B` or `E` event has no partner; left out";
    case trace_fault::device_assumed:
        return "a device has no number; it was given the lowest free one";
    case trace_fault::kernel_overrun:
        return "a kernel runs over 100 ms past the end of the next on its stream, so totals may be "
               "inflated; such kernels can be clipped";
    case trace_fault::kernel_clipped:
        return "a kernel ran over 100 ms past the end of the next on its stream; clipped";
    case trace_fault::bad_row:
        return "a record lacks its start or its end, or is cut short; left out";
    case trace_fault::log_not_read:
        return "the write-ahead log beside it was not read, so the latest records may be missing";
    }
    return {};
}

[[gnu::noinline]] RUNLENS_INLINE void trace_log::note(trace_fault fault) {
    auto const code = enum_name(fault).value_or("");
    auto const known = std::find_if(found_.begin(), found_.end(),
                                    [&](auto const& entry) { return entry.code == code; });
    if (known != found_.end()) {
        ++known->count;
    } else {
        found_.push_back({std::string{code}, located(here(), std::string{describe(fault)})});
    }
}

RUNLENS_INLINE void trace_log::append(diagnostic const& later) {
    auto const known = std::ranges::find(found_, later.code, &diagnostic::code);
    if (known != found_.end()) {
        known->count += later.count;
    } else {
        found_.push_back(later);
    }
}

} // namespace runlens::detail
