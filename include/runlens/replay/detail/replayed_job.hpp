#pragma once

#include <runlens/analysis/time_parts.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/replay/detail/build/join_ranks.hpp>
#include <runlens/replay/detail/graph.hpp>
#include <runlens/replay/detail/step_times.hpp>
#include <runlens/replay/path_row.hpp>
#include <runlens/trace/time.hpp>

#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

/// The mean step of one run of the graph.
struct step_figures {
    nanoseconds time = 0;
    double unexplained_share = 0;
    std::optional<time_parts> parts{};
    std::vector<path_row> path{};
};

struct job_replay {
    trace_summary summary{};
    job_graph job{};
    step_numbers measured{};
    nanoseconds recorded = 0;
    step_figures unchanged{};
    std::vector<std::string> caveats{};
    lone_calls lone{};
};

} // namespace runlens::detail
