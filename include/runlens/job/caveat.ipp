#pragma once

#include <runlens/analysis/coverage.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/job/caveat.hpp>
#include <runlens/job/detail/finding_wording.hpp>
#include <runlens/job/detail/findings.hpp>

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace runlens {
namespace detail {

inline bool tells_of_a_cut_file(diagnostic const& found) {
    return found.code == diagnostic_code::truncated ||
           found.code == diagnostic_code::corrupt_stream;
}

inline bool is_of_idle_time(finding const& found) {
    return found.view == trace_view::idle || found.view == trace_view::time_sinks;
}

} // namespace detail

RUNLENS_INLINE std::vector<caveat> caveats_of(trace_summary const& summary) {
    caveat edge_gap{caveat_kind::edge_gap};
    caveat launches{caveat_kind::lost_launches};
    caveat device_events{caveat_kind::lost_device_events};
    std::int64_t events = 0;
    for (auto const& rank : summary.ranks) {
        launches.count += rank.coverage.device_events_without_launch;
        device_events.count +=
            rank.devices.empty() ? 0 : rank.coverage.launches_without_device_events;
        for (auto const& device : rank.devices) {
            events += device.events;
        }
        for (auto const& sink : rank.time_sinks) {
            if (sink.kind == sink_kind::edge_gap && sink.time_ns > edge_gap.time_ns) {
                edge_gap = {caveat_kind::edge_gap, sink.subject, sink.time_ns};
            }
        }
    }
    std::vector<caveat> caveats;
    if (std::ranges::count(summary.findings, sink_kind::launch_bound, &finding::kind) > 0 &&
        detail::is_profiler_to_blame(summary)) {
        caveats.push_back({caveat_kind::profiler_overhead});
    }
    if (edge_gap.time_ns > 0) {
        caveats.push_back(edge_gap);
    }
    if (std::ranges::any_of(summary.diagnostics, detail::tells_of_a_cut_file)) {
        caveats.push_back({caveat_kind::cut_file});
    }
    for (auto lost : {launches, device_events}) {
        if (lost.count > 0) {
            lost.is_minor = lost.count < events / 100 &&
                            std::ranges::none_of(summary.findings, detail::is_of_idle_time);
            caveats.push_back(lost);
        }
    }
    return caveats;
}

RUNLENS_INLINE std::string to_string(caveat const& flaw) {
    switch (flaw.kind) {
    case caveat_kind::profiler_overhead:
        return detail::profiler_caveat;
    case caveat_kind::edge_gap:
        return detail::edge_gap_caveat(flaw.time_ns, flaw.subject);
    case caveat_kind::cut_file:
        return detail::cut_file_caveat;
    case caveat_kind::lost_launches:
        return detail::lost_launches_caveat(flaw.count);
    case caveat_kind::lost_device_events:
        return detail::lost_device_events_caveat(flaw.count);
    }
    return {};
}

namespace detail {

RUNLENS_INLINE std::vector<std::string> find_caveats(trace_summary const& summary,
                                                     bool only_minor) {
    std::vector<std::string> sentences;
    for (auto const& flaw : caveats_of(summary)) {
        if (flaw.is_minor || !only_minor) {
            sentences.push_back(to_string(flaw));
        }
    }
    return sentences;
}

} // namespace detail
} // namespace runlens
