#pragma once

/// @file
/// These options say how the files of a job are read.

#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace runlens {

/// Bytes are those on disk. A pipe has no size, and counts as none.
struct job_progress {
    std::size_t files_done = 0;   ///< Work on this many files has ended.
    std::size_t files = 0;        ///< This many files are to be read in all.
    std::uint64_t bytes_done = 0; ///< This much of `bytes` has been read so far.
    std::uint64_t bytes = 0;      ///< The size of all the files together.
};

/// These options hold for every function that reads many traces.
struct job_options {
    read_options read{}; ///< The same for every file.
    /// Files read at once. Threads to spare inflate a file, read a plain one in parts, and share
    /// its analyses. 0 chooses by `worker_count`. The result does not depend on it.
    std::size_t threads = 0;
    /// Called from the workers, one call at a time.
    std::function<void(job_progress const&)> on_progress{};
    /// Readers of your own, which are asked about a file before those of runlens.
    std::vector<trace_reader> readers{};
};

} // namespace runlens
