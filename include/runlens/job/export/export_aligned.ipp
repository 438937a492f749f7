#pragma once

#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/export/detail/clock_shift.hpp>
#include <runlens/job/export/detail/export_times.hpp>
#include <runlens/job/export/detail/trace_writer.hpp>
#include <runlens/job/export/export_aligned.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/read_trace.hpp>
#include <runlens/trace/time.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE void export_aligned(trace_summary const& summary,
                                   std::filesystem::path const& output, read_options const& options,
                                   std::vector<trace_reader> const& readers,
                                   std::vector<trace_mark> const& marks) {
    for (auto const& rank : summary.ranks) {
        detail::check_export_paths(rank.file, output);
    }
    auto const base = summary.ranks.empty() ? 0 : detail::base_time_of(summary.ranks.front());
    auto const shift_of = [&](rank_summary const& rank) { return detail::clock_shift(rank, base); };
    auto const read_again = [&](rank_summary const& rank) {
        return detail::process_of(read_traces(rank.file, options, readers), rank.process,
                                  rank.file);
    };
    std::optional<nanoseconds> origin;
    for (auto const& rank : summary.ranks) {
        if (auto const start = detail::earliest_start(read_again(rank))) {
            origin = std::clamp(detail::saturating_add(*start, shift_of(rank)), -greatest_time,
                                origin.value_or(greatest_time));
        }
    }
    detail::trace_writer writer{output, {{"displayTimeUnit", "ms"}}, base, origin.value_or(0)};
    for (auto const& rank : summary.ranks) {
        writer.add_stored_events(read_again(rank), "rank " + std::to_string(rank.rank) + ": ",
                                 shift_of(rank));
    }
    std::map<std::int64_t, rank_summary const*> first_captures;
    for (auto const& rank : summary.ranks) {
        auto& first = first_captures.try_emplace(rank.rank, &rank).first->second;
        first = rank.capture < first->capture ? &rank : first;
    }
    for (auto const& mark : marks) {
        if (auto const rank = first_captures.find(mark.rank); rank != first_captures.end()) {
            writer.add_mark(mark, shift_of(*rank->second));
        }
    }
    writer.commit();
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
