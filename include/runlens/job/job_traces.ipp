#pragma once

#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/job_traces.hpp>
#include <runlens/job/map_traces.hpp>

#include <filesystem>
#include <memory>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE job_traces read_job(std::vector<std::filesystem::path> const& paths,
                                   job_options options) {
    auto const keep = [](trace& source) -> std::shared_ptr<trace const> {
        return detail::take_trace(source);
    };
    return map_traces(paths, keep, std::move(options));
}

} // namespace RUNLENS_DETAIL_FEATURES

RUNLENS_INLINE trace_summary summarize_job(job_traces const& job, summary_options const& options) {
    auto const nothing_more = [](trace_context const&) { return detail::no_extra{}; };
    return detail::summarize_digests(detail::digest_job(job, options, nothing_more), options)
        .summary;
}

} // namespace runlens
