#pragma once

#include <runlens/config/load.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/metrics/readers/detail/log_decoders.hpp>
#include <runlens/run/explore_run.hpp>
#include <runlens/run/record/detail/assemble_record.hpp>
#include <runlens/run/record/detail/check_selection.hpp>
#include <runlens/run/record/detail/run_reading.hpp>
#include <runlens/run/record/detail/shown_ranks.hpp>
#include <runlens/run/record/run_record.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/read_trace.hpp>
#include <runlens/trace/readers/all_readers.hpp>
#include <runlens/trace/trace.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <utility>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE explored_run explore_run(std::filesystem::path const& path, record_options options) {
    auto const readers = options.job.readers;
    options.job.readers = all_readers(readers);
    auto const sources = std::make_shared<detail::timeline_sources>();
    explored_run run{detail::assemble_record(path, options, detail::built_log_decoders(),
                                             parse_config, sources.get())};
    detail::check_selection(run.record, options);
    if (options.job.read.strict) {
        throw_if_any(run.record.diagnostics);
    }
    sources->shown = detail::choose_ranks(sources->summary);
    auto kept = std::exchange(sources->traces, {});
    for (auto const& [rank, role] : sources->shown) {
        auto context =
            std::move(kept.at(static_cast<std::size_t>(rank - sources->summary.ranks.data())));
        if (!context) {
            auto const source = std::make_shared<trace const>(detail::process_of(
                read_traces(rank->file, options.job.read, readers), rank->process, rank->file));
            context = std::make_shared<trace_context const>(source, options.analysis);
        }
        sources->traces.push_back(std::move(context));
    }
    if (!sources->shown.empty()) {
        run.timeline = sources;
    }
    return run;
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
