#pragma once

// Decides whether a replay explains enough of a job to predict from it.

#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/detail/build/join_ranks.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/replay_wording.hpp>

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>

namespace runlens::detail {

/// A pipeline's bubbles then pass for transfers. With ranks missing, a caveat says that already.
inline bool waits_for_unknown_peers(job_replay const& replay) {
    constexpr double most_unpaired = 0.2;
    auto const ranks = replay.job.ranks();
    double time = 0;
    for (auto const& graph : ranks) {
        for (auto const& step : graph.steps) {
            time += static_cast<double>(step.recorded);
        }
    }
    return ranks.size() > 1 && !(replay.summary.world_size > std::ssize(ranks)) &&
           static_cast<double>(replay.lone.unpaired_time) > most_unpaired * time;
}

inline std::optional<std::string> reason_to_decline(job_replay const& replay,
                                                    step_figures const& changed) {
    constexpr double most_unexplained = 0.2;
    constexpr double most_unexplained_after = 0.5;
    constexpr double greatest_error = 0.05;
    auto const recorded = static_cast<double>(replay.recorded);
    auto const replayed = static_cast<double>(replay.unchanged.time);
    if (std::ranges::any_of(replay.job.ranks(), &rank_graph::lacks_launches)) {
        return replay_wording::no_launches;
    }
    if (waits_for_unknown_peers(replay)) {
        return replay_wording::no_peers;
    }
    if (replay.unchanged.unexplained_share > most_unexplained) {
        return replay_wording::too_much_unexplained(replay.unchanged.unexplained_share, false);
    }
    if (std::abs(replayed - recorded) > greatest_error * recorded) {
        return replay_wording::replay_differs(recorded, replayed);
    }
    if (changed.unexplained_share > most_unexplained_after) {
        return replay_wording::too_much_unexplained(changed.unexplained_share, true);
    }
    return std::nullopt;
}

} // namespace runlens::detail
