#pragma once

// What one trace and its path say about its rank, before the job's other files are known.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/detail/rank_names.hpp>
#include <runlens/job/rank.hpp>
#include <runlens/trace/detail/time_arithmetic.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// The numbers after `dp`, `pp` and `tp` in a file's name.
struct named_place {
    std::optional<std::int64_t> replica{};
    std::optional<std::int64_t> stage{};
    std::optional<std::int64_t> tensor{};
};

struct rank_claim {
    std::string file;
    std::int64_t rank = 0; ///< Meaningless until assigned, if the origin is `order`.
    rank_origin origin = rank_origin::order;
    std::optional<std::int64_t> world_size{};
    named_place place{};
    /// The trace has device work, launches some, or takes part in a collective.
    bool is_worker = false;
    bool has_several_processes = false;
    bool serves = false;               ///< The trace has a server's batches.
    std::vector<std::int64_t> steps{}; ///< The numbers that its profiler gave, in order.
    interval recorded{};               ///< In Unix time, if the trace's clock is.
    std::int64_t capture = 0;          ///< Meaningless until assigned.
};

/// A stated rank already counts the stages and the tensor ranks, so only its replica is given.
inline named_place place_in_path(std::filesystem::path const& path) {
    auto const name = path.filename().string();
    auto const lower = to_lower(name);
    auto const replica = coordinate_in_name(lower, "dp");
    if (auto const tensor = tensor_rank_in_name(name); tensor && !rank_in_name(name)) {
        // A `pp2` in the user's prefix is a degree, so only SGLang's own spelling counts.
        return {coordinate_in_name(name, "DP-"), coordinate_in_name(name, "PP-"), tensor};
    }
    auto const tensor = coordinate_in_name(lower, "tp");
    if (rank_in_path(path) || !tensor) {
        return {replica};
    }
    return {replica, coordinate_in_name(lower, "pp"), tensor};
}

inline bool is_worker(trace const& source) {
    constexpr role_set work{event_role::launch, event_role::collective_call,
                            event_role::host_collective};
    return !source.device_events.empty() || std::ranges::any_of(source.roles, [&](role_set roles) {
        return roles.has_any_of(work);
    });
}

/// Whether more than one process launches device work. The launches of device events would not
/// tell, since each process counts its correlation ids from the same start.
inline bool has_several_processes(trace const& source) {
    std::optional<symbol> first;
    for (event_row row = 0; row < event_count(source); ++row) {
        if (has_role(source, row, event_role::launch)) {
            auto const process = source.tracks[source.events.track[row]].pid;
            if (process != first.value_or(process)) {
                return true;
            }
            first = process;
        }
    }
    return false;
}

inline interval recorded_span_of(trace const& source) {
    interval span{std::numeric_limits<nanoseconds>::max(), std::numeric_limits<nanoseconds>::min()};
    for (event_row row = 0; row < event_count(source); ++row) {
        if (source.events.kind[row] != event_kind::discarded) {
            auto const own = interval_at(source, row);
            span = {std::min(span.start, own.start), std::max(span.end, own.end)};
        }
    }
    auto const base = source.base_time.value_or(0);
    return span.start > span.end
               ? interval{}
               : interval{saturating_add(base, span.start), saturating_add(base, span.end)};
}

inline rank_claim claim_of(trace const& source, std::filesystem::path const& path) {
    rank_claim claim{.file = source.source,
                     .world_size = source.world_size,
                     .is_worker = is_worker(source),
                     .has_several_processes = has_several_processes(source),
                     .serves = !source.internal.batches.rows.empty(),
                     .steps = source.internal.step_numbers.values};
    if (source.rank) {
        claim.rank = *source.rank;
        claim.origin = rank_origin::distributed_info;
    } else if (path != "-") {
        auto const rank = rank_in_path(path);
        claim.rank = rank.value_or(0);
        claim.origin = rank ? rank_origin::path : rank_origin::order;
        claim.place = place_in_path(path);
    }
    std::ranges::sort(claim.steps);
    claim.recorded = recorded_span_of(source);
    return claim;
}

} // namespace runlens::detail
