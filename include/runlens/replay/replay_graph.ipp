#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/selection.hpp>
#include <runlens/replay/detail/job_replay.hpp>
#include <runlens/replay/detail/replay_reading.hpp>
#include <runlens/replay/replay_graph.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <filesystem>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE trace_summary const& replay_graph::summary() const {
    return replay_->summary;
}

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE replay_graph build_replay(std::vector<std::filesystem::path> const& paths,
                                         summary_options options) {
    detail::require_whole_steps(options, "a replay");
    options.job.readers = all_readers(std::move(options.job.readers));
    std::vector<diagnostic> diagnostics;
    auto const files =
        detail::files_to_digest(paths, options, detail::decode_with<decoded_source>, diagnostics);
    auto outcomes =
        detail::digest_graphs(files, files.size(), options, detail::decode_with<decoded_source>);
    return replay_graph{detail::join_graphs(
        detail::summarize_outcomes(std::move(outcomes), std::move(diagnostics), paths, options),
        options)};
}

} // namespace RUNLENS_DETAIL_FEATURES

RUNLENS_INLINE replay_graph replay_job(job_traces const& job, summary_options const& options) {
    detail::require_whole_steps(options, "a replay");
    auto digests = detail::digest_job(job, options, [&](trace_context const& context) {
        return detail::digest_for_replay(context, job.ranks.size(), options.job.read.limits);
    });
    return replay_graph{
        detail::join_graphs(detail::summarize_digests(std::move(digests), options), options)};
}

} // namespace runlens
