#pragma once

// What one rank brings to the comparison of ranks. It is small, so the rank's events can be freed.

#include <runlens/analysis/rank_activity.hpp>
#include <runlens/job/collectives/detail/collective_pattern.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/time_interval.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

enum class step_side { before, inside, after };

/// Where a call lies among the steps. Only the first step has a `before`.
struct step_position {
    std::int64_t step = 0;
    step_side side = step_side::before;

    friend auto operator<=>(step_position const&, step_position const&) = default;
};

struct collective_call {
    nanoseconds start = 0;
    nanoseconds duration = 0;
    nanoseconds exposed = 0; ///< With no computation beside it.
    /// The exposed time that no earlier call covers, so that calls which overlap count once.
    nanoseconds stalled = 0;
    std::optional<std::int64_t> bytes{};
    std::optional<std::int64_t> sequence{};
    step_position position{};
    event_row row = no_event; ///< The call's event, should the trace be read again.
};

/// The calls of one name in one process group, and to or from one peer, in order of start.
struct collective_series {
    std::string group{}; ///< The group's name and ranks; empty if the trace does not say.
    std::string name{};
    std::string kind{}; ///< `allreduce`, where the trace says; else the short name.
    std::optional<std::int64_t> group_size{};
    collective_pattern pattern = collective_pattern::leave_together;
    std::optional<std::int64_t> peer{}; ///< The other rank of a send or a receive.
    std::vector<collective_call> calls{};
};

struct logged_step {
    std::int64_t number = 0;
    nanoseconds host_start = 0;
    /// The rank's own part: its kernels and copies, and the host's work that held them up.
    nanoseconds work = 0;
};

struct collective_log {
    std::optional<nanoseconds> base_time{};
    interval span{}; ///< Of the device's events, or without a device of the host's.
    std::vector<collective_series> series{};
    std::vector<rank_activity> activities{}; ///< The greatest 200.
    std::vector<logged_step> steps{};        ///< Those that were recorded whole, by start.
    /// If not, a call's position is by its own start, which may be a step later than its launch.
    bool has_launches = false;
};

} // namespace runlens::detail
