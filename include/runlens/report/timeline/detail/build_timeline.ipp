#pragma once

#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/detail/lane_slices.hpp>
#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/reflect.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/job/collectives/collective_results.hpp>
#include <runlens/job/export/detail/clock_shift.hpp>
#include <runlens/job/finding.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/advice/advice.hpp>
#include <runlens/report/timeline/detail/build_timeline.hpp>
#include <runlens/report/timeline/detail/moments.hpp>
#include <runlens/report/timeline/detail/rank_picture.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/interval.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>

#include <boost/json/value.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

/// From the start of the first host range or device event in scope to the end of the last.
inline interval extent_of(interpreted_trace const& facts) {
    std::optional<interval> extent;
    for (event_row row = 0; row < event_count(facts.source); ++row) {
        if (is_host_range(facts.source.events.kind[row]) && facts.in_scope(row)) {
            widen(extent, interval_at(facts.source, row));
        }
    }
    for (auto const& work : facts.events) {
        widen(extent, interval_at(facts.source, work.row));
    }
    return extent.value_or(interval{});
}

/// The page's clock starts at 0 with the earliest event.
struct page_clock {
    std::vector<nanoseconds> shifts{}; ///< For each rank that is shown.
    nanoseconds span = 0;
    bool is_aligned = true; ///< Whether collectives gave every rank's offset.
};

/// A rank whose clock is so far out that it would not meet the first is made to start with it.
inline page_clock set_page_clock(std::vector<shown_rank> const& ranks,
                                 std::vector<trace_context> const& contexts) {
    page_clock clock;
    std::optional<interval> whole;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        auto const& rank = *ranks[i].summary;
        auto const own = extent_of(contexts[i].interpreted());
        auto shift = clock_shift(rank, base_time_of(*ranks.front().summary));
        auto const placed = shifted(own, shift);
        bool const is_apart = whole && (placed.start > whole->end || placed.end < whole->start);
        shift = is_apart ? saturating_add(whole->start, -own.start) : shift;
        clock.is_aligned &= !is_apart && !rank.waits.empty() && rank.waits.front().clock_offset_ns;
        clock.shifts.push_back(shift);
        widen(whole, shifted(own, shift));
    }
    auto const extent = whole.value_or(interval{});
    for (auto& shift : clock.shifts) {
        shift = saturating_add(shift, -extent.start);
    }
    clock.span = std::max<nanoseconds>(saturating_add(extent.end, -extent.start), 1);
    return clock;
}

inline moment_map find_moments(std::vector<shown_rank> const& ranks,
                               std::vector<trace_context> const& contexts, page_clock const& clock,
                               std::optional<interval> typical_step, run_profile const& profile) {
    auto const advice = profile.advice.value_or(std::vector<piece_of_advice>{});
    moment_map all;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        moment_finder finder{all, contexts[i].interpreted(), i, clock.shifts[i], typical_step};
        finder.find_idle_gaps();
        finder.find_exposed_work(ranks[i].role == rank_role::typical);
        for (auto const& piece : advice) {
            finder.find_subject_of(piece);
        }
    }
    moment_map used;
    auto const use = [&](std::string const& key, std::string const& found_as) {
        if (all.contains(found_as)) {
            used.try_emplace(key, all.at(found_as));
        }
    };
    for (auto const& found : profile.findings) {
        std::string const key{enum_name(found.kind).value_or("")};
        use(key, key);
    }
    for (auto const& piece : advice) {
        // The idle gap that a piece is named for shows it better than the call in the gap does.
        for (auto const& found_as :
             {piece.kind, "advice:" + piece.kind, moment_finder::stand_in_for(piece)}) {
            use("advice:" + piece.kind, found_as);
        }
    }
    if (profile.straggler.rank) {
        use("straggler", "straggler");
    }
    return used;
}

/// The page shows a moment with this much around it.
inline interval with_context(interval span) {
    constexpr nanoseconds least_margin = 150'000;
    auto const margin = std::max(length(span), least_margin);
    return {saturating_add(span.start, -margin), saturating_add(span.end, margin)};
}

RUNLENS_INLINE boost::json::object build_timeline(timeline_sources const& sources,
                                                  run_profile const& profile) {
    constexpr std::size_t most_bytes = 2'400'000;
    auto const& ranks = sources.shown;
    std::vector<trace_context> contexts; // Copies, since threads may share the sources.
    for (auto const& context : sources.traces) {
        contexts.push_back(*context);
    }
    auto const clock = set_page_clock(ranks, contexts);
    boost::json::object timeline{{"span_ns", clock.span}, {"is_aligned", clock.is_aligned}};
    std::vector<interval> windows;
    std::optional<interval> typical;
    if (auto const* const step = contexts.front().interpreted().steps.typical()) {
        typical = shifted(step->time, clock.shifts.front());
        windows.push_back(*typical);
        timeline["typical"] = {{"step", step->number}, {"span", to_value(*typical)}};
    }
    boost::json::object moments;
    for (auto const& [key, found] : find_moments(ranks, contexts, clock, typical, profile)) {
        windows.push_back(with_context(found.span));
        moments[key] = {{"picture", found.picture},
                        {"span", to_value(found.span)},
                        {"view", to_value(windows.back())}};
    }
    boost::json::array pictures;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        auto const rank = ranks[i].summary->rank;
        auto picture = rank_painter{contexts[i], rank, sources.path, clock.shifts[i]}.paint(
            most_bytes / ranks.size(), clock.span, windows);
        picture["rank"] = rank;
        picture["role"] = to_value(ranks[i].role);
        pictures.push_back(std::move(picture));
    }
    timeline["moments"] = std::move(moments);
    timeline["pictures"] = std::move(pictures);
    return timeline;
}

} // namespace runlens::detail
