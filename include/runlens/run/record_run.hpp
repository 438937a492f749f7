#pragma once

/// @file
/// It turns a run's folder into one record, as `runlens report` does.

#include <runlens/config/load.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/run/record/detail/assemble_record.hpp>
#include <runlens/run/record/record_options.hpp>
#include <runlens/run/record/run_record.hpp>

#include <filesystem>
#include <utility>

namespace runlens {
inline namespace RUNLENS_DETAIL_CODECS {
inline namespace RUNLENS_DETAIL_FORMATS {

/// Finds what a run left in a folder, and joins it into one record. `path` may also be one part,
/// such as a trace, or a saved record, which is returned as it is. A file in a folder that cannot
/// be used is skipped, and `files` says why; it is an error if none can be.
inline run_record record_run(std::filesystem::path const& path, record_options options = {}) {
    options.job.readers = all_readers(std::move(options.job.readers));
    auto record =
        detail::assemble_record(path, options, detail::built_log_decoders(), parse_config);
    if (options.job.read.strict) {
        throw_if_any(record.diagnostics);
    }
    return record;
}

} // namespace RUNLENS_DETAIL_FORMATS
} // namespace RUNLENS_DETAIL_CODECS
} // namespace runlens
