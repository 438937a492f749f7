#pragma once

#include <runlens/analysis/detail/coverage_index.hpp>
#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/gap_causes.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/judged_time.hpp>
#include <runlens/analysis/detail/scope_filter.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/detail/time_covered.hpp>
#include <runlens/analysis/idle_ledger.hpp>
#include <runlens/core/detail/ranking.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::vector<idle_entry> idle_ledger(trace_context const& context) {
    auto const& facts = context.interpreted();
    detail::gap_explainer explainer{facts};
    std::map<std::int64_t, std::pair<nanoseconds, detail::cause_totals>> by_device;
    detail::for_each_judged_gap(
        facts, detail::judged_time(facts), [&](detail::idle_gap const& gap) {
            auto& [idle, totals] =
                by_device.try_emplace(gap.next.device, 0, facts.source).first->second;
            idle += length(gap.span);
            for (auto const& share : explainer.explain(gap)) {
                totals.add(share);
            }
        });
    std::map<std::tuple<std::int64_t, idle_cause, idle_class, std::string_view>, idle_entry>
        entries;
    for (auto const& [device, account] : by_device) {
        for (auto const& [key, share] : account.second.entries()) {
            auto const name = facts.common_name(share.row);
            auto& entry = entries[{device, share.cause, share.type, name}];
            auto const time = entry.idle_ns + share.time;
            entry = {device,     time,        detail::ratio(time, account.first),
                     share.type, share.cause, std::string{name}};
        }
    }
    return detail::ranked_values(std::move(entries), &idle_entry::idle_ns);
}

RUNLENS_INLINE std::vector<long_gap> longest_gaps(trace_context const& context, std::size_t count) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    std::vector<detail::idle_gap> gaps;
    detail::for_each_judged_gap(facts, detail::judged_time(facts),
                                [&](detail::idle_gap const& gap) { gaps.push_back(gap); });
    std::stable_sort(gaps.begin(), gaps.end(),
                     [](auto const& a, auto const& b) { return length(a.span) > length(b.span); });
    gaps.erase(gaps.begin() + static_cast<std::ptrdiff_t>(std::min(count, gaps.size())),
               gaps.end());

    detail::gap_explainer explainer{facts};
    std::vector<long_gap> rows;
    for (auto const& gap : gaps) {
        auto const main = explainer.main_cause(gap);
        auto const first =
            std::partition_point(source.device_events.begin(), source.device_events.end(),
                                 [&](auto const& work) { return work.device < gap.next.device; });
        auto const* const step = facts.step_of(gap.next);
        rows.push_back({gap.next.device, gap.span.start - source.events.start[first->row],
                        length(gap.span),
                        step != nullptr ? std::optional{step->number} : std::nullopt, main.cause,
                        main.time, std::string{facts.common_name(main.row)},
                        std::string{facts.kernel_label(gap.next.row)}});
    }
    return rows;
}

RUNLENS_INLINE std::vector<stream_activity> stream_table(trace_context const& context) {
    auto const& facts = context.interpreted();
    auto const& source = facts.source;
    std::vector<stream_activity> rows;
    for (auto const events : detail::split_by_device(source.device_events)) {
        std::vector<interval> device_gaps;
        detail::for_each_idle_gap(source, events,
                                  [&](auto const& gap) { device_gaps.push_back(gap.span); });
        detail::coverage_index const idle{std::move(device_gaps)};
        std::map<std::int64_t, std::vector<device_event>> streams;
        for (auto const& work : events) {
            streams[work.stream].push_back(work);
        }
        for (auto& [stream, own] : streams) {
            stream_activity row{.device = own.front().device, .stream = stream};
            facts.for_each_gap_among(own, [&](detail::idle_gap const& gap) {
                row.pauses += facts.classes_of(gap);
                row.covered_ns += length(gap.span) - idle.covered(gap.span);
            });
            std::erase_if(own, [&](auto const& work) { return !facts.scope.admits(source, work); });
            row.events = std::ssize(own);
            row.busy_ns = detail::time_covered(facts, own, [](auto) { return true; });
            if (!own.empty()) {
                rows.push_back(row);
            }
        }
    }
    return rows;
}

} // namespace runlens
