#pragma once

// Reduces a trace to its `collective_log`.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/job/collectives/detail/collective_log.hpp>

namespace runlens::detail {

/// The communication kernels; or, in a trace without device events, the host's collectives.
collective_log log_collectives(trace_context const& context);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/collectives/detail/log_collectives.ipp>
#endif
