#pragma once

/// @file
/// A job as one graph over all its ranks, for `find_critical_path` and `predict`.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/job/job_traces.hpp>
#include <runlens/job/summary_options.hpp>
#include <runlens/job/trace_summary.hpp>

#include <concepts>
#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

namespace runlens {
namespace detail {

struct job_replay;

} // namespace detail

/// A job as one graph. The graph never changes, so copies are cheap and threads may share one.
class replay_graph {
public:
    /// @private
    explicit replay_graph(std::shared_ptr<detail::job_replay const> replay)
        : replay_{std::move(replay)} {}

    /// What `summarize_traces` gives for the same files, with the replay's diagnostics added.
    [[nodiscard]] trace_summary const& summary() const;

    /// For runlens' own use, and no part of the interface.
    /// @private
    [[nodiscard]] detail::job_replay const& internal() const { return *replay_; }

private:
    std::shared_ptr<detail::job_replay const> replay_;
};

inline namespace RUNLENS_DETAIL_FEATURES {

/// Reads the trace files that `paths` name or hold, as `summarize_traces` does. Ranks that
/// `options.ranks` leaves out are held still, and the scope's `steps` are the ones measured.
replay_graph build_replay(std::vector<std::filesystem::path> const& paths,
                          summary_options options = {});

/// For one file or folder. A template, so that a list in braces always means several paths.
template <std::convertible_to<std::filesystem::path> Path>
replay_graph build_replay(Path const& path, summary_options const& options = {}) {
    return build_replay(std::vector<std::filesystem::path>{path}, options);
}

} // namespace RUNLENS_DETAIL_FEATURES

/// What `build_replay` gives for the job's files, without reading them again.
replay_graph replay_job(job_traces const& job, summary_options const& options = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/replay/replay_graph.ipp>
#endif
