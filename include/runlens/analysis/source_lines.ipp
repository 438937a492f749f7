#pragma once

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/source_lines.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<line_time> time_by_line(trace_context const& context) {
    using detail::saturating_add;
    auto const& facts = context.interpreted();
    using frame = std::tuple<std::string_view, std::optional<std::int64_t>, std::string_view>;
    std::map<frame, line_time> lines;
    auto const add = [&](event_row row, nanoseconds host, nanoseconds device, int events) {
        if (auto const place = facts.place_of(row); place.file) {
            auto& sum = lines[{*place.file, place.line, place.function}];
            sum.host_ns = saturating_add(sum.host_ns, host);
            sum.device_ns = saturating_add(sum.device_ns, device);
            sum.device_events += events;
        }
    };
    for (std::uint32_t lane = 0; lane < facts.source.tracks.size(); ++lane) {
        facts.host().for_each_part(lane, {-greatest_time, greatest_time},
                                   [&](event_row row, interval part) {
                                       if (row != no_event && facts.scope.admits(part.start)) {
                                           add(row, length(part), 0, 0);
                                       }
                                   });
    }
    for (auto const& work : facts.events) {
        add(work.row, 0, facts.counted_time(work.row), 1);
    }
    std::vector<line_time> rows;
    for (auto const& [place, sum] : lines) {
        auto const& [file, line, function] = place;
        rows.push_back({sum.host_ns, sum.device_ns, sum.device_events, std::string{file}, line,
                        std::string{function}});
    }
    std::stable_sort(rows.begin(), rows.end(), [](line_time const& a, line_time const& b) {
        return saturating_add(a.host_ns, a.device_ns) > saturating_add(b.host_ns, b.device_ns);
    });
    return rows;
}

} // namespace runlens
