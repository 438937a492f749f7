#pragma once

// What reading a run keeps besides its record, from which a page paints its timeline.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/job/export/trace_mark.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/run/record/detail/shown_ranks.hpp>

#include <memory>
#include <vector>

namespace runlens::detail {

struct timeline_sources {
    trace_summary summary{};
    std::vector<trace_mark> path{}; ///< Empty if the job was not replayed.
    /// One for each of `shown`. Until that is chosen, one for each rank, which may be null.
    std::vector<std::shared_ptr<trace_context const>> traces{};
    std::vector<shown_rank> shown{}; ///< Pointers into `summary`.
};

} // namespace runlens::detail
