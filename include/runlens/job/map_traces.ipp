#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/job/detail/number_ranks.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/job/detail/trace_files.hpp>
#include <runlens/job/map_traces.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace runlens::detail {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE job_result<std::shared_ptr<void>>
map_untyped(std::vector<std::filesystem::path> const& paths,
            std::function<std::shared_ptr<void>(trace&)> const& analyse, job_options options) {
    options.readers = all_readers(std::move(options.readers));
    std::vector<diagnostic> diagnostics;
    auto const files = find_candidates(paths, options, decode_with<decoded_source>, diagnostics);
    auto job = number_ranks(read_files(files, analyse, options, decode_with<decoded_source>),
                            std::move(diagnostics), paths);
    if (options.read.strict) {
        throw_if_any(job.diagnostics);
    }
    return job;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens::detail
