#pragma once

/// @file
/// Reads one trace file, in any format that runlens knows.

#include <runlens/core/detail/build_mode.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

/// Reads a trace of any format that `all_readers(readers)` knows, plain or compressed. Damage is
/// repaired or skipped with a diagnostic; what is no trace at all throws an `error` with the code
/// `wrong_format`. `name` is for messages. For a file of several processes, use `read_traces`.
trace read_trace(byte_source& bytes, std::string const& name, read_options const& options = {},
                 std::vector<trace_reader> const& readers = {});

/// A trace for each process in the file. The path `-` is standard input.
std::vector<trace> read_traces(std::filesystem::path const& path, read_options const& options = {},
                               std::vector<trace_reader> const& readers = {});

/// For a file of one process.
trace read_trace(std::filesystem::path const& path, read_options const& options = {},
                 std::vector<trace_reader> const& readers = {});

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/read_trace.ipp>
#endif
