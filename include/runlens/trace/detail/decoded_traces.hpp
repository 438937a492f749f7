#pragma once

// Reads the traces in bytes that are already decompressed.

#include <runlens/io/byte_source.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace runlens::detail {

trace_file trace_file_at(std::filesystem::path const& path);

/// `text` is the file, decompressed. What no reader recognises goes to the Chrome reader, which
/// mends much, and otherwise says why the file is no trace.
std::vector<trace> read_decoded_traces(byte_source& text, trace_file file,
                                       read_options const& options,
                                       std::vector<trace_reader> const& readers);

[[noreturn]] void throw_only_a_part(std::string const& name);

trace only_trace(std::vector<trace> traces, std::string const& name);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/detail/decoded_traces.ipp>
#endif
