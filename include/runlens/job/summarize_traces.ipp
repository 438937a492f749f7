#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/trace_context.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/pipeline.hpp>
#include <runlens/job/detail/rank_digest.hpp>
#include <runlens/job/detail/view_list.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/summarize_traces.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <utility>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::string_view describe_view(trace_view view) {
    auto const* const row = std::ranges::find(detail::view_list, view, &detail::view_row::view);
    return row == detail::view_list.end() ? "" : row->help;
}

RUNLENS_INLINE rank_summary summarize_trace(trace const& source, summary_options const& options) {
    return detail::summarize_rank({source, options.analysis}, options);
}

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE trace_summary summarize_traces(std::vector<std::filesystem::path> const& paths,
                                              summary_options options) {
    options.job.readers = all_readers(std::move(options.job.readers));
    std::vector<diagnostic> diagnostics;
    auto const files =
        detail::files_to_digest(paths, options, detail::decode_with<decoded_source>, diagnostics);
    auto outcomes = detail::digest_files(files, options, detail::decode_with<decoded_source>);
    return detail::summarize_outcomes(std::move(outcomes), std::move(diagnostics), paths, options)
        .summary;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
