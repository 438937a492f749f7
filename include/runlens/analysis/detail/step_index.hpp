#pragma once

// Which host ranges are steps, and which step a time lies in.

#include <runlens/analysis/detail/step_range.hpp>
#include <runlens/analysis/step_source.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/event_role.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// The rows of the host's events that pass `test`, by start.
template <class Test>
std::vector<event_row> host_events_where(trace const& source, Test test) {
    std::vector<event_row> rows;
    for (event_row row = 0; row < event_count(source); ++row) {
        auto const kind = source.events.kind[row];
        if ((is_host_range(kind) || kind == event_kind::other) && test(row)) {
            rows.push_back(row);
        }
    }
    std::stable_sort(rows.begin(), rows.end(), [&](auto a, auto b) {
        return source.events.start[a] < source.events.start[b];
    });
    return rows;
}

std::vector<event_row> host_events_with(trace const& source, event_role role);

/// `test` is asked once for each name.
template <class Test>
std::vector<event_row> host_events_named(trace const& source, Test test) {
    std::vector<std::optional<bool>> passes(source.symbols.size());
    return host_events_where(source, [&](event_row row) {
        auto& verdict = passes[source.events.name[row]];
        if (!verdict) {
            verdict = test(name_at(source, row));
        }
        return *verdict;
    });
}

class step_index {
public:
    /// Steps are the ranges that start with `marker`. Without one, see `step_source`.
    step_index(trace const& source, std::string_view marker,
               std::vector<event_row> const& lost_launches);

    /// A server's batches, whatever other steps the trace marks.
    step_index(trace const& source, std::vector<event_row> const& lost_launches);

    /// Nothing if there are no steps.
    [[nodiscard]] std::optional<step_source> source() const { return source_; }

    /// Whether a number means the same step on every rank, as it need not where steps were counted.
    [[nodiscard]] bool numbers_are_shared() const {
        return source_ && source_ != step_source::optimizer &&
               source_ != step_source::launch_period;
    }

    /// By start.
    [[nodiscard]] std::vector<step_range> const& ranges() const { return by_start_; }

    /// The place in `ranges()` of one of its entries.
    [[nodiscard]] std::size_t place_of(step_range const& step) const {
        return static_cast<std::size_t>(&step - by_start_.data());
    }

    /// The whole step of median time; null if there is none.
    [[nodiscard]] step_range const* typical() const;

    /// The last step to start by `time`, whether or not it has ended; null if there is none.
    [[nodiscard]] step_range const* latest_at(nanoseconds time) const;

    /// The step whose host range holds `time`; null if there is none.
    [[nodiscard]] step_range const* step_at(nanoseconds time) const;

    /// The step in which the event's launch starts; where steps overlap, the one on its thread.
    /// Null if there is none.
    [[nodiscard]] step_range const* step_of(trace const& source, device_event const& work) const;

private:
    void index_steps(trace const& source, std::vector<step_range> const& found,
                     std::vector<event_row> const& lost_launches);

    /// Each reaches to the end of its last part.
    static std::vector<step_range> batches_of(trace const& source);

    void note_batches(trace const& source);

    /// Sets `source_`.
    std::vector<step_range> find_steps(trace const& source, std::string_view marker);

    /// The number that the reader gave, else the `#N` that ends the name.
    static std::optional<std::int64_t> stated_number(trace const& source, event_row row);

    /// A range with no stated number is numbered by its order, from 0, unless it is a part of the
    /// step before it.
    static std::vector<step_range> numbered(trace const& source,
                                            std::vector<event_row> const& rows);

    void time_steps(trace const& source, std::vector<event_row> const& lost_launches);

    std::vector<step_range> by_start_;
    std::optional<step_source> source_;
    std::map<std::uint32_t, std::vector<std::size_t>> places_by_track_; // If steps are on several.
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/step_index.ipp>
#endif
