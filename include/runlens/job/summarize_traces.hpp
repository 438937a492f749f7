#pragma once

#include <runlens/analysis/analysis_options.hpp>
#include <runlens/analysis/breakdown.hpp>
#include <runlens/analysis/coverage.hpp>
#include <runlens/analysis/kernels.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/job/map_traces.hpp>
#include <runlens/job/trace_summary.hpp>
#include <runlens/trace/listed_devices.hpp>
#include <runlens/trace/trace.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace runlens {

struct summary_options {
    job_options job{};
    analysis_options analysis{};
    /// Whether `kernels` has a row per short name, instead of per full name.
    bool short_names = false;
};

namespace detail {

/// A file lists every device of its machine.
inline std::vector<device_info> hardware_in_use(trace const& source,
                                                std::vector<device_breakdown> const& devices) {
    auto hardware = listed_devices(source);
    std::erase_if(hardware, [&](device_info const& listed) {
        return std::none_of(devices.begin(), devices.end(),
                            [&](auto const& used) { return used.device == listed.id; });
    });
    return hardware;
}

} // namespace detail

/// The summary of one trace. Its rank is the one that the file gives, else 0.
inline rank_summary summarize_trace(trace const& source, summary_options const& options = {}) {
    auto const* const simulated = source.metadata.if_contains("simulated");
    rank_summary summary{
        .rank = source.rank.value_or(0),
        .rank_from = source.rank ? rank_origin::distributed_info : rank_origin::order,
        .file = source.source,
        .simulated = simulated != nullptr && *simulated == true,
        .coverage = measure_coverage(source),
        .devices = break_down(source, options.analysis),
        .kernels = kernel_table(source, options.analysis),
    };
    summary.hardware = detail::hardware_in_use(source, summary.devices);
    summary.kernel_types = group_kernels(summary.kernels, kernel_grouping::type);
    if (options.short_names) {
        summary.kernels = group_kernels(summary.kernels, kernel_grouping::short_name);
    }
    return summary;
}

inline namespace RUNLENS_DETAIL_CODECS {

/// Summarises the trace files that `paths` name or hold; see `map_traces`.
inline trace_summary summarize_traces(std::vector<std::filesystem::path> const& paths,
                                      summary_options const& options = {}) {
    auto const summarize = [&options](trace& source) {
        if (source.device_events.empty()) {
            source.diagnostics.push_back(
                {"no_device_events",
                 source.source + ": no device events; was device activity being recorded?"});
        }
        return summarize_trace(source, options);
    };
    auto job = map_traces(paths, summarize, options.job);

    trace_summary summary{.world_size = job.world_size, .diagnostics = std::move(job.diagnostics)};
    for (auto& row : job.ranks) {
        row.result.rank = row.rank;
        row.result.rank_from = row.rank_from;
        summary.ranks.push_back(std::move(row.result));
    }
    return summary;
}

/// For one file or folder. A template, so that a list in braces always means several paths.
template <std::convertible_to<std::filesystem::path> Path>
trace_summary summarize_traces(Path const& path, summary_options const& options = {}) {
    return summarize_traces(std::vector<std::filesystem::path>{path}, options);
}

} // namespace RUNLENS_DETAIL_CODECS
} // namespace runlens
