#pragma once

// Divides one idle gap among its causes.

#include <runlens/analysis/detail/device_work.hpp>
#include <runlens/analysis/detail/interpreted_trace.hpp>
#include <runlens/analysis/idle_cause.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/idle_class.hpp>
#include <runlens/trace/symbol_table.hpp>
#include <runlens/trace/time.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace runlens::detail {

struct gap_share {
    idle_cause cause;
    event_row row; ///< The host range to name, if there is one.
    nanoseconds time;
    idle_class type;
};

class gap_explainer {
public:
    explicit gap_explainer(interpreted_trace const& facts);

    /// The shares add up to the gap, and are valid until the next call.
    std::vector<gap_share> const& explain(idle_gap const& gap);

    /// The cause and range that take most of the gap.
    gap_share main_cause(idle_gap const& gap);

private:
    [[nodiscard]] std::uint32_t lane_of(idle_gap const& gap) const {
        return facts_->source.events.track[gap.next.launch];
    }

    [[nodiscard]] bool synchronizes(event_row row) const;

    void add_host_wait(std::uint32_t lane, interval span);

    /// The totals from the change `first` of a thread to the one `count` later.
    std::vector<gap_share> const& block_of(std::uint32_t lane, std::size_t first,
                                           std::size_t count);

    gap_share host_share(event_row row, nanoseconds time);

    gap_share other_share(idle_gap const& gap, nanoseconds time);

    /// Whether its thread asked for a wait between the stream's previous launch and this one.
    bool follows_stream_wait(idle_gap const& gap);

    interpreted_trace const* facts_;
    bool has_one_device_; // With several, a blocked host may be waiting for another.
    // When each device's streams were given work, and when each thread asked for a stream wait.
    std::map<std::pair<std::int64_t, std::int64_t>, std::vector<nanoseconds>> launch_times_;
    std::map<std::uint32_t, std::vector<nanoseconds>> stream_waits_;
    std::map<std::tuple<std::uint32_t, std::size_t, std::size_t>, std::vector<gap_share>> blocks_;
    std::vector<gap_share> shares_;
};

/// Totals by cause and name, for one gap or for many.
class cause_totals {
public:
    explicit cause_totals(trace const& source) : trace_{&source} {}

    void add(gap_share const& share);

    [[nodiscard]] auto const& entries() const { return totals_; }

private:
    trace const* trace_;
    std::map<std::tuple<idle_cause, idle_class, symbol>, gap_share> totals_;
};

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/gap_causes.ipp>
#endif
