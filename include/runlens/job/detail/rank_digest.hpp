#pragma once

// Reduces one trace to what a summary keeps of it, so that its events can be freed.

#include <runlens/analysis/trace_context.hpp>
#include <runlens/job/collectives/detail/collective_log.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <functional>

namespace runlens::detail {

/// All that is kept of a file.
struct rank_digest {
    rank_summary summary{};
    collective_log log{};
};

/// With several threads, its parts and `alongside` are worked out side by side. The columns that
/// they share have no locks, so those are built first, and only `alongside` may ask for short
/// names.
rank_summary summarize_rank(
    trace_context const& context, summary_options const& options, std::size_t threads = 1,
    std::function<void()> alongside = [] {});

/// Adds to `notes` what the analyses find odd about the trace.
rank_digest digest_rank(trace_context const& context, summary_options const& options,
                        std::size_t threads, std::vector<diagnostic>& notes);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/job/detail/rank_digest.ipp>
#endif
