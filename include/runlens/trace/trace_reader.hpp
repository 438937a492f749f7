#pragma once

/// @file
/// A trace format. trace/readers/ has runlens' own, and examples/own_reader.cpp adds another.

#include <runlens/core/limits.hpp>
#include <runlens/discover/file_head.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace.hpp>

#include <functional>
#include <string>
#include <vector>

namespace runlens {

/// A file that a reader is asked about, or asked to read.
using trace_file = file_head;

/// All of `bytes`, for a format that cannot be read piece by piece. Past `limits::profile_bytes` it
/// throws.
std::string read_whole(byte_source& bytes, trace_file const& file, limits const& bounds);

/// Both functions may be called from several threads at once.
struct trace_reader {
    std::string name{}; ///< The name that `trace::format` gets.
    /// Whether the file is of this format. The first reader that says so reads it. runlens's own
    /// readers have none, since `discover/` knows their formats.
    std::function<bool(trace_file const&)> recognises{};
    /// `bytes` are the whole file, decompressed. It gives a trace for each process in the file, and
    /// none for a file that it reads as a part of another. For a file that it cannot use, it throws
    /// an `error`.
    std::function<std::vector<trace>(trace_file const&, byte_source& bytes, read_options const&)>
        read{};
    /// How the format's files are usually named, in lower case. In a run's folder, such a file that
    /// is not recognised is reported as damaged, and not passed over.
    std::string usual_suffix{};
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/trace_reader.ipp>
#endif
