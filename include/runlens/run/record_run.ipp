#pragma once

#include <runlens/config/load.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/run/record/detail/assemble_record.hpp>
#include <runlens/run/record/detail/check_selection.hpp>
#include <runlens/run/record_run.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <filesystem>
#include <utility>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE run_record record_run(std::filesystem::path const& path, record_options options) {
    options.job.readers = all_readers(std::move(options.job.readers));
    auto record =
        detail::assemble_record(path, options, detail::built_log_decoders(), parse_config);
    detail::check_selection(record, options);
    if (options.job.read.strict) {
        throw_if_any(record.diagnostics);
    }
    return record;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
