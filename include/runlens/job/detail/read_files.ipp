#pragma once

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/json_head.hpp>
#include <runlens/core/resources.hpp>
#include <runlens/io/detail/read_ahead_source.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/job/detail/read_files.hpp>
#include <runlens/trace/detail/export_mark.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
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

RUNLENS_INLINE std::optional<std::vector<trace>>
read_candidate(candidate_file const& candidate, byte_source& raw, job_options const& options,
               decoder decode, std::size_t threads) {
    auto const file = trace_file_at(candidate.path);
    auto const text = decode(raw, file.name, options.read.limits);
    std::optional<read_ahead_source> ahead;
    if (threads > 1 && is_worth_reading_ahead(candidate)) {
        try {
            ahead.emplace(*text);
        } catch (std::system_error const&) { // The system has no more threads to give.
            ahead.reset();
        }
    }
    read_window bytes{ahead ? *ahead : *text, trace_file::head_bytes};
    if (!candidate.was_named && has_key(bytes.peek(trace_file::head_bytes), {export_mark})) {
        return std::nullopt;
    }
    auto reading = options.read;
    reading.threads = threads;
    return read_decoded_traces(bytes, file, reading, options.readers);
}

} // namespace runlens::detail
