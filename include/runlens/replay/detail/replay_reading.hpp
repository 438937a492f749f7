#pragma once

// What building a replay does with files, alone or in a team.

#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/detail/view_list.hpp>
#include <runlens/replay/detail/job_replay.hpp>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace runlens::detail {

/// `files` are some of the job's `all`.
inline digested_files<replay_digest> digest_graphs(std::vector<candidate_file> const& files,
                                                   std::size_t all, summary_options options,
                                                   decoder decode) {
    // Models of operators need the shapes, and places in the code the links to the forward pass.
    options.job.read.keep_allocations =
        reading_for(options.views, options.job.read).keep_allocations;
    return digest_files(files, options, decode, [&](trace_context const& context) {
        return digest_for_replay(context, all, options.job.read.limits);
    });
}

inline std::shared_ptr<job_replay const> join_graphs(summarized_job<replay_digest> job,
                                                     summary_options const& options) {
    return std::make_shared<job_replay const>(
        assemble_replay(std::move(job.summary), std::move(job.extras), options));
}

} // namespace runlens::detail
