#pragma once

// The few things worth saying about a job, in plain sentences.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/format/escape.hpp>
#include <runlens/format/units.hpp>
#include <runlens/job/trace_summary.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace runlens::detail {

/// One kind of sink, over all ranks.
struct sink_total {
    nanoseconds time = 0;
    std::int64_t gaps = 0;
    std::map<std::string, nanoseconds> by_subject{};
};

/// `, mostly in aten::item`; or, where no one place has most of it, the greatest with its part.
inline std::string main_subject(sink_total const& total, char const* unnamed) {
    auto const greatest =
        std::max_element(total.by_subject.begin(), total.by_subject.end(),
                         [](auto const& a, auto const& b) { return a.second < b.second; });
    auto const name = greatest->first.empty() ? unnamed : printable(greatest->first.substr(0, 100));
    return greatest->second > total.time / 2
               ? ", mostly in " + name
               : fmt::format(", {} of it in {}",
                             format_percent(ratio(greatest->second, total.time)), name);
}

inline finding describe_sink(sink_kind kind, sink_total const& total, double share,
                             std::int64_t devices) {
    auto const amount =
        fmt::format("{} of the time ({}{})", format_percent(share),
                    format_duration(total.time / devices), devices > 1 ? " per device" : "");
    auto const say = [&](trace_view view, std::string text) {
        return finding{kind, total.time, share, view, std::move(text)};
    };
    auto const each = format_duration(ratio(total.time, total.gaps).value_or(0));
    switch (kind) {
    case sink_kind::data_loader:
        return say(trace_view::gaps, "The GPU waited " + amount + " for the data loader.");
    case sink_kind::synchronization:
        return say(trace_view::gaps, "The GPU sat idle " + amount +
                                         " just after the host had stopped to wait for it" +
                                         main_subject(total, "") + ".");
    case sink_kind::launch_bound:
        return say(trace_view::idle,
                   "The GPU finished kernels faster than the host launched them, and waited " +
                       amount + " in gaps of about " + each + ".");
    case sink_kind::host_stall:
        return say(trace_view::gaps, "The GPU waited " + amount +
                                         " through long pauses of the host" +
                                         main_subject(total, "untraced code") + ".");
    case sink_kind::between_kernels:
        return say(trace_view::launches,
                   "Pauses of about " + each + " between queued kernels took " + amount + ".");
    case sink_kind::held_up:
        return say(trace_view::idle, "Launched kernels were held up " + amount +
                                         ", probably by work that the trace does not hold.");
    case sink_kind::no_launch_record:
        return say(trace_view::gaps,
                   "The device was idle " + amount +
                       " before events with no launch record, so the trace cannot say why.");
    case sink_kind::pageable_copies:
        return say(trace_view::copies, "Copies to or from pageable memory took " + amount +
                                           " with no kernel running; pinned memory is faster.");
    case sink_kind::other_copies:
        return say(trace_view::copies,
                   "Copies and sets took " + amount + " with no kernel running.");
    default:
        return say(trace_view::kernels,
                   "Communication took " + amount + " with no computation to hide it.");
    }
}

/// The kinds of time sink that take 5% of the devices' time or more; 10% for communication, some of
/// which every distributed job exposes. At most five, greatest first.
inline std::vector<finding> find_findings(std::vector<rank_summary> const& ranks) {
    constexpr std::size_t most = 5;
    nanoseconds span = 0;
    std::int64_t devices = 0;
    std::map<sink_kind, sink_total> totals;
    for (auto const& rank : ranks) {
        for (auto const& device : rank.devices) {
            span = saturating_add(span, device.span_ns);
            ++devices;
        }
        for (auto const& sink : rank.time_sinks) {
            auto& total = totals[sink.kind];
            total.time = saturating_add(total.time, sink.time_ns);
            total.gaps += sink.gaps;
            total.by_subject[sink.subject] =
                saturating_add(total.by_subject[sink.subject], sink.time_ns);
        }
    }
    std::vector<finding> findings;
    for (auto const& [kind, total] : totals) {
        if (auto const share = ratio(total.time, span);
            share >= (kind == sink_kind::communication ? 0.1 : 0.05)) {
            findings.push_back(describe_sink(kind, total, *share, devices));
        }
    }
    std::stable_sort(findings.begin(), findings.end(),
                     [](auto const& a, auto const& b) { return a.time_ns > b.time_ns; });
    findings.resize(std::min(most, findings.size()));
    return findings;
}

/// What the traces lack, and what that does to the figures.
inline std::vector<std::string> find_caveats(std::vector<rank_summary> const& ranks,
                                             std::vector<diagnostic> const& diagnostics) {
    launch_coverage total;
    for (auto const& rank : ranks) {
        total.device_events_without_launch += rank.coverage.device_events_without_launch;
        total.launches_without_device_events +=
            rank.devices.empty() ? 0 : rank.coverage.launches_without_device_events;
    }
    std::vector<std::string> caveats;
    if (std::any_of(diagnostics.begin(), diagnostics.end(), [](auto const& found) {
            return found.code == "truncated" || found.code == "corrupt_stream";
        })) {
        caveats.emplace_back(
            "A file is cut short, so events are missing and idle time may be overstated.");
    }
    if (total.device_events_without_launch > 0) {
        caveats.push_back("The trace lacks the launch of " +
                          format_count(total.device_events_without_launch) +
                          " of its device events, so host wait may be understated.");
    }
    if (total.launches_without_device_events > 0) {
        caveats.push_back("The trace lacks the device events of " +
                          format_count(total.launches_without_device_events) +
                          " of its launches, so idle time may be overstated.");
    }
    return caveats;
}

} // namespace runlens::detail
