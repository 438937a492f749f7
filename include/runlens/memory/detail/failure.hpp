#pragma once

// Says why the last request that failed could not be met.

#include <runlens/memory/detail/levels.hpp>
#include <runlens/memory/detail/request_replay.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

/// If the device had room for the request's segment, a cap on the process was the limit.
inline std::int64_t usable_on_device(memory_failure const& failure) {
    auto const free = failure.device_free_bytes.value_or(0);
    return free < segment_size(failure.requested_bytes) ? free : 0;
}

/// Any device that is nearly full has a few per cent in gaps, and winning those back would only
/// move the failure a little later. So a cause must also account for a twentieth of the memory.
/// `needed` is the most that a whole step allocates, as far as the recording shows.
inline failure_cause cause_of(memory_failure const& failure, std::int64_t leaked,
                              std::int64_t needed) {
    auto const& moment = failure.moment;
    auto const substantial = moment.reserved_bytes / 20;
    auto const unused = moment.reserved_bytes - moment.allocated_bytes;
    auto const lacking = failure.requested_bytes - usable_on_device(failure);
    if (leaked > 0 && (leaked >= lacking || leaked >= substantial)) {
        return failure_cause::growth;
    }
    bool const would_fit = needed <= moment.reserved_bytes + usable_on_device(failure);
    return would_fit && unused >= lacking && unused >= substantial ? failure_cause::fragmentation
                                                                   : failure_cause::live_tensors;
}

/// What the steps after the first have added, whichever lines hold it.
inline std::int64_t growth_over_steps(memory_history const& history) {
    auto const& ends = history.passes.step_ends;
    std::int64_t growth = 0;
    for (auto const& block : history.blocks) {
        if (!ends.empty() && block.kind != memory_kind::temporaries &&
            block.kind != memory_kind::gradients) {
            growth += block.is_alive_after(ends.back()) ? block.size : 0;
            growth -= block.is_alive_after(ends.front()) ? block.size : 0;
        }
    }
    return growth;
}

inline std::optional<memory_failure> explain_failure(memory_history const& history,
                                                     std::vector<memory_leak> const& leaks) {
    auto const& events = history.recorded.events;
    auto const failed = [](memory_event const& event) {
        return event.action == memory_action::failure;
    };
    auto const last = std::find_if(events.rbegin(), events.rend(), failed);
    if (last == events.rend()) {
        return std::nullopt;
    }
    memory_failure failure{
        .requested_bytes = last->size,
        .moment = moment_after(history, static_cast<std::size_t>(events.rend() - last)),
        .failures = std::ranges::count_if(events, failed),
        .went_on = !history.passes.ends_in_failure};
    if (auto const free = static_cast<std::int64_t>(last->address); free >= 0) {
        failure.device_free_bytes = free;
    }
    std::int64_t leaked = 0;
    for (auto const& leak : leaks) {
        leaked += leak.bytes;
    }
    if (auto const growth = growth_over_steps(history);
        growth > failure.moment.reserved_bytes / 20) {
        leaked = std::max(leaked, growth);
    }
    failure.was_capped = failure.device_free_bytes > usable_on_device(failure);
    failure.is_in_known_step = !history.passes.step_ends.empty() && !lacks_a_whole_step(history);
    failure.cause =
        cause_of(failure, leaked,
                 request_replay{requests_of(history), history, {}}.run(1, std::nullopt).allocated);
    return failure;
}

} // namespace runlens::detail
