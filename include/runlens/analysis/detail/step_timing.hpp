#pragma once

// When each step really starts and ends, given that the host may run far ahead of the device.

#include <runlens/analysis/detail/step_index.hpp>
#include <runlens/trace/event_details.hpp>
#include <runlens/trace/time_interval.hpp>
#include <runlens/trace/trace.hpp>

#include <vector>

namespace runlens::detail {

struct timed_step {
    interval span{}; ///< Its length is the step time.
    bool cut_short = false;
    bool follows_directly = false; ///< It starts where the step before ends.
};

/// They follow `steps.ranges()`. `lost_launches` are those of `unserved_launches`.
std::vector<timed_step> time_steps(trace const& source, step_index const& steps,
                                   std::vector<event_row> const& lost_launches);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/analysis/detail/step_timing.ipp>
#endif
