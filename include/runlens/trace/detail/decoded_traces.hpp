#pragma once

// Reads the traces in bytes that are already decompressed.

#include <runlens/discover/detail/identify.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <string>
#include <vector>

namespace runlens::detail {

/// The formats that `readers` recognise by themselves, in the same order.
std::vector<own_format> own_formats_of(std::vector<trace_reader> const& readers);

/// Reads the file by the reader of its kind. Any other file goes to the Chrome reader, which mends
/// much; if that fails, the error says what the file is.
std::vector<trace> read_decoded_traces(read_window& bytes, trace_file const& file,
                                       file_identity const& identity, read_options const& options,
                                       std::vector<trace_reader> const& readers);

[[noreturn]] void throw_only_a_part(std::string const& name);

trace only_trace(std::vector<trace> traces, std::string const& name);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/trace/detail/decoded_traces.ipp>
#endif
