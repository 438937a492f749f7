#pragma once

// The sentences of findings and caveats.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

namespace runlens::detail {

/// One kind of sink, over all ranks.
struct sink_total {
    nanoseconds time = 0;
    std::int64_t gaps = 0;
    std::map<std::string, nanoseconds> by_subject{};
    double share = 0;
    std::int64_t devices = 1;
    bool is_mostly_waiting = false; ///< Of communication: for other ranks, and not for data.
};

/// `total` must have a subject, if only an empty one.
inline auto const& greatest_subject(sink_total const& total) {
    return *std::ranges::max_element(total.by_subject, {},
                                     [](auto const& entry) { return entry.second; });
}

/// `, mostly in aten::item`; or, where no one place has most of it, the greatest with its part.
inline std::string main_subject(sink_total const& total, char const* unnamed) {
    constexpr std::size_t longest_name = 100;
    auto const& [subject, time] = greatest_subject(total);
    auto const name = subject.empty() ? unnamed : fit(subject, longest_name);
    return time > total.time / 2
               ? ", mostly in " + name
               : fmt::format(", {} of it in {}", format_percent(ratio(time, total.time)), name);
}

inline std::string sink_sentence(sink_kind kind, sink_total const& total) {
    auto const amount = fmt::format("{} of the time ({}{})", format_percent(total.share),
                                    format_duration(total.time / total.devices),
                                    total.devices > 1 ? " per device" : "");
    auto const each = format_duration(ratio(total.time, total.gaps).value_or(0));
    switch (kind) {
    case sink_kind::data_loader:
        return "The GPU waited " + amount + " for the data loader.";
    case sink_kind::synchronization:
        return "The GPU sat idle " + amount + " just after the host had stopped to wait for it" +
               main_subject(total, "") + ".";
    case sink_kind::launch_bound:
        return "The GPU finished kernels faster than the host launched them, and waited " + amount +
               " in gaps of about " + each + ".";
    case sink_kind::host_stall:
        return "The GPU waited " + amount + " through long pauses of the host" +
               main_subject(total, "untraced code") + ".";
    case sink_kind::between_kernels:
        return "Pauses of about " + each + " between queued kernels took " + amount + ".";
    case sink_kind::held_up:
    case sink_kind::edge_gap:
        return "Launched kernels were held up " + amount +
               ", probably by work that the trace does not hold.";
    case sink_kind::no_launch_record:
        return "The device was idle " + amount +
               " before events with no launch record, so the trace cannot say why.";
    case sink_kind::pageable_copies:
        return "Copies to or from pageable memory took " + amount +
               " with no kernel running; pinned memory is faster.";
    case sink_kind::other_copies:
        return "Copies and sets took " + amount + " with no kernel running.";
    case sink_kind::communication:
        return "Communication took " + amount + " with no computation to hide it" +
               (total.is_mostly_waiting ? ", mostly in waiting for other ranks." : ".");
    case sink_kind::uneven_ranks:
        return "The ranks waited for one another " + amount +
               ", and the late one keeps changing, so look for uneven batches or pauses.";
    }
    return {};
}

inline constexpr char const* profiler_caveat =
    "The profiler itself probably caused much of the waiting for launches. It costs least "
    "without with_stack and record_shapes.";

inline constexpr char const* cut_file_caveat =
    "A file is cut short, so events are missing and idle time may be overstated.";

inline std::string lost_launches_caveat(std::int64_t device_events) {
    return "The trace lacks the launch of " + format_count(device_events) +
           " of its device events, so host wait may be understated.";
}

inline std::string lost_device_events_caveat(std::int64_t launches) {
    return "The trace lacks the device events of " + format_count(launches) +
           " of its launches, so idle time may be overstated.";
}

inline std::string edge_gap_caveat(nanoseconds gap, std::string const& window) {
    return fmt::format("One gap of {} parts a few stray events from the rest of the trace, so the "
                       "device probably ran work that was not recorded. The span counts it as "
                       "idle; the findings leave it out, and so does `trace --window {}`.",
                       format_duration(gap), window);
}

} // namespace runlens::detail
