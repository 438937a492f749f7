#pragma once

/// @file
/// It reads a run for a page with a timeline of the whole capture.

#include <runlens/job/detail/held_traces.hpp>
#include <runlens/run/record/detail/timeline/build_timeline.hpp>
#include <runlens/run/record/explored_run.hpp>
#include <runlens/run/record_run.hpp>

#include <filesystem>
#include <utility>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_CODECS {
inline namespace RUNLENS_DETAIL_FORMATS {

/// `record_run`, and a timeline of the whole capture for up to four ranks, whose files are read
/// again.
inline explored_run explore_run(std::filesystem::path const& path, record_options options = {}) {
    auto const readers = options.job.readers;
    options.job.readers = all_readers(readers);
    detail::timeline_sources sources;
    explored_run run{detail::assemble_record(path, options, detail::built_log_decoders(),
                                             parse_config, &sources)};
    if (options.job.read.strict) {
        throw_if_any(run.record.diagnostics);
    }
    auto const ranks = detail::choose_ranks(sources.summary);
    std::vector<trace> traces;
    for (auto const& [rank, role] : ranks) {
        traces.push_back(detail::process_of(read_traces(rank->file, options.job.read, readers),
                                            rank->process, rank->file));
    }
    if (!ranks.empty()) {
        run.timeline = detail::build_timeline(ranks, traces, options.analysis,
                                              run.record.profile.value(), sources.path);
    }
    return run;
}

} // namespace RUNLENS_DETAIL_FORMATS
} // namespace RUNLENS_DETAIL_CODECS
} // namespace runlens
