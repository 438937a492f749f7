#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/io/detail/read_ahead_source.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <system_error>
#include <vector>

namespace runlens::detail {

/// Whether inflating the file on a second thread would save time. A pipe has no size, so it is
/// never chosen.
inline bool is_worth_reading_ahead(candidate_file const& file) {
    constexpr std::uint64_t least_bytes = std::uint64_t{256} << 10U;
    auto const extension = to_lower(file.path.extension().string());
    return file.bytes >= least_bytes && (extension == ".gz" || extension == ".zst");
}

RUNLENS_INLINE std::size_t threads_for_each_of(std::size_t files, job_options const& options) {
    auto const threads = options.threads > 0 ? options.threads : usable_resources().cores;
    return std::max<std::size_t>(threads / std::max<std::size_t>(files, 1), 1);
}

RUNLENS_INLINE std::map<int, std::vector<std::size_t>>
turns_of(std::vector<candidate_file> const& files) {
    std::map<int, std::vector<std::size_t>> turns;
    for (std::size_t i = 0; i < files.size(); ++i) {
        turns[files[i].was_named ? 0 : turn_among_twins(files[i].path)].push_back(i);
    }
    return turns;
}

RUNLENS_INLINE std::optional<std::vector<trace>>
read_candidate(candidate_file const& candidate, byte_source& raw, job_options const& options,
               decoder decode, std::size_t threads) {
    auto const text = decode(raw, input_name(candidate.path), options.read.limits);
    std::optional<read_ahead_source> ahead;
    if (threads > 1 && is_worth_reading_ahead(candidate)) {
        try {
            ahead.emplace(*text);
        } catch (std::system_error const&) { // The system has no more threads to give.
            ahead.reset();
        }
    }
    read_window bytes{ahead ? *ahead : *text, trace_file::head_bytes};
    auto const file = with_head(file_at(candidate.path), bytes);
    auto const identity = candidate.identity
                              ? *candidate.identity
                              : identify(file, bytes, own_formats_of(options.readers));
    if (!candidate.was_named && identity.kind == file_kind::trace_export) {
        return std::nullopt;
    }
    if (!candidate.was_named && identity.content != file_content::trace) {
        auto const reason = why_not(identity.kind, "a trace");
        if (is_part_of_a_run(identity.kind)) {
            throw other_run_file{error_code::wrong_format, reason, {.file = file.name}};
        }
        throw error{error_code::wrong_format, reason, {.file = file.name}};
    }
    auto reading = options.read;
    reading.threads = threads;
    return read_decoded_traces(bytes, file, identity, reading, options.readers);
}

} // namespace runlens::detail
