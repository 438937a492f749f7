#pragma once

/// @file
/// What comparing the ranks of a job finds.

#include <runlens/analysis/rank_activity.hpp>
#include <runlens/config/rank_mapping.hpp>
#include <runlens/trace/time.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens {

/// A row holds the calls of one group, kind and size. Counts, bytes and times are summed over the
/// ranks.
struct collective_statistics {
    std::int64_t capture = 0;   ///< The recording that the row belongs to, from 0.
    std::int64_t calls = 0;     ///< A collective counts once for each member that was traced.
    std::int64_t unmatched = 0; ///< The number of calls whose wait could not be told.
    std::optional<std::int64_t> bytes{}; ///< Of one call; the mean, for an uneven all-to-all.
    std::optional<std::int64_t>
        total_bytes{};        ///< The bytes of all the calls; unknown if the trace gives no sizes.
    nanoseconds total_ns = 0; ///< The sum of the calls' durations, waiting included.
    nanoseconds exposed_ns = 0; ///< No computation ran beside this part of the total.
    /// The matched calls waited this long for other members; it is unknown with none.
    std::optional<nanoseconds> wait_ns{};
    std::optional<nanoseconds> transfer_ns{}; ///< The rest of the matched calls' time.
    /// A call's bytes over its transfer time, in 10^9 a second, as in nccl-tests. With nothing
    /// matched, the whole time stands in, which gives a lower bound.
    std::optional<double> algorithm_gbps{};
    /// `algorithm_gbps` times nccl-tests' factor for the kind and the group's size.
    std::optional<double> bus_gbps{};
    /// The number of members, traced or not, where the trace says.
    std::optional<std::int64_t> group_size{};
    /// The process group's name and ranks, where the trace says.
    std::optional<std::string> group{};
    /// Such as `allreduce` where the trace says, and else the event's short name.
    std::string kind{};
};

/// One rank's part in the matched collectives.
struct rank_waits {
    std::int64_t matched = 0;      ///< The number of the rank's calls whose wait is known.
    std::int64_t arrived_last = 0; ///< In this many it came last, and kept others waiting.
    nanoseconds wait_ns = 0;       ///< The sum of the rank's own waits in the matched calls.
    nanoseconds charged_ns = 0;    ///< What the others waited when it was last.
    /// How far its clock is ahead of the lowest rank's, after `baseTimeNanoseconds`.
    std::optional<nanoseconds> clock_offset_ns{};
    /// How far nine in ten of the collectives' ends lie from that estimate.
    std::optional<nanoseconds> clock_bound_ns{};
};

/// A rank that keeps the others waiting too often for chance.
struct straggler {
    std::int64_t rank = 0;         ///< The rank in the job, and not in a process group.
    nanoseconds cost_ns = 0;       ///< The others' wait, with that which its followers passed on.
    double share = 0;              ///< Of the time of the members of its groups.
    std::int64_t arrived_last = 0; ///< The rank came last in this many of its `collectives`.
    std::int64_t collectives = 0;  ///< The number of the rank's matched calls.
    std::vector<std::int64_t> followers{}; ///< Ranks that are late because they wait for it.
    std::vector<rank_activity> causes{}; ///< What it spent beyond its median peer, greatest first.
    /// `locate_stragglers` takes this address from a registry.
    std::optional<std::string> server{};
    /// `locate_stragglers` takes this physical id from a registry.
    std::optional<std::int64_t> device_id{};
    /// `locate_stragglers` takes them from a layout.
    std::optional<rank_coordinates> coordinates{};
    std::int64_t late_steps = 0; ///< Those whose waiting matters, and in which it was late.
    /// The number of steps judged. This and `late_steps` are 0 with fewer than two.
    std::int64_t steps = 0;
    /// The rank was told by its work against the other stages of a pipeline, and not by its
    /// arrivals.
    bool is_slow_stage = false;
};

/// Whether some rank holds the job up.
enum class straggler_verdict {
    straggler, ///< At least one does.
    none,      ///< The evidence suffices, and shows no such rank.
    unknown    ///< The traces do not show enough to tell.
};

/// The verdict on one capture of a job.
struct straggler_report {
    /// Only `straggler` comes with a rank, and only `unknown` with a reason.
    straggler_verdict verdict = straggler_verdict::unknown;
    std::optional<std::int64_t> rank{};   ///< The rank of the straggler that costs most.
    std::optional<std::string> reason{};  ///< Why it is unknown.
    std::vector<straggler> stragglers{};  ///< The one that costs most comes first.
    std::vector<std::string> in_common{}; ///< What several share: a server, a stage.
    std::int64_t capture = 0;             ///< The recording that was judged, from 0.
    std::int64_t ranks_unseen = 0;        ///< The job has so many more ranks than were compared.
};

} // namespace runlens
