#pragma once

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/detail/parallel_for.hpp>
#include <runlens/core/diagnostic_code.hpp>
#include <runlens/core/error.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/job/detail/chosen_files.hpp>
#include <runlens/job/detail/held_traces.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/job/job_options.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace runlens::detail {

struct file_start {
    bool is_trace = false;
    std::optional<std::int64_t> rank{};
};

/// Identifies the file on the way.
inline file_start look_at_start(candidate_file& candidate, job_options const& options,
                                decoder decode) {
    if (candidate.bytes == 0) { // What is taken from a pipe could not be read again.
        return {.is_trace = candidate.was_named};
    }
    try {
        file_source raw{candidate.path};
        auto const text = decode(raw, candidate.path.string(), options.read.limits);
        read_window bytes{*text, trace_file::head_bytes};
        auto const file = with_head(file_at(candidate.path), bytes);
        if (!candidate.identity) {
            candidate.identity = identify(file, bytes, own_formats_of(options.readers));
        }
        auto const kind = candidate.identity->kind;
        if (kind == file_kind::chrome_trace) {
            return {true, rank_stated_at_start(file)};
        }
        return {kind == file_kind::own_format ||
                (row_of(kind).content == file_content::trace && kind != file_kind::trace_export)};
    } catch (error const&) {
        return {}; // Reading it in full reports the fault.
    }
}

RUNLENS_INLINE std::vector<candidate_file> chosen_files(std::vector<candidate_file> files,
                                                        summary_options const& options,
                                                        decoder decode,
                                                        std::vector<diagnostic>& diagnostics) {
    constexpr std::size_t most_read_for_comparison = 16;
    if (options.ranks.empty() || options.reads_all_ranks ||
        files.size() <= most_read_for_comparison) {
        return files;
    }
    std::vector<file_start> starts(files.size());
    parallel_for(files.size(), threads_for_each_of(1, options.job), [&](std::size_t index) {
        starts[index] = look_at_start(files[index], options.job, decode);
    });
    std::vector<candidate_file> chosen;
    bool has_a_chosen_rank = false;
    for (std::size_t i = 0; i < files.size(); ++i) {
        auto const& [is_trace, rank] = starts[i];
        if (is_trace && !rank) {
            return files;
        }
        if (!rank || options.ranks.contains(*rank)) {
            chosen.push_back(files[i]);
            has_a_chosen_rank |= is_trace;
        }
    }
    if (!has_a_chosen_rank) {
        throw_no_chosen_rank();
    }
    if (files.size() - chosen.size() <= most_read_for_comparison) {
        return files;
    }
    diagnostics.push_back(
        {diagnostic_code::ranks_not_read,
         fmt::format(
             "the {} files of other ranks were not read, so waits and stragglers are judged "
             "among the chosen ranks alone; --read-all compares them with all",
             files.size() - chosen.size())});
    return chosen;
}

} // namespace runlens::detail
