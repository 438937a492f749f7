#pragma once

#include <runlens/core/error.hpp>
#include <runlens/core/path.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/readers/all_readers.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE trace_file trace_file_at(std::filesystem::path const& path) {
    if (path == "-") {
        return {input_name(path)};
    }
    return {input_name(path), expand_home(path)};
}

RUNLENS_INLINE std::vector<trace> read_decoded_traces(byte_source& text, trace_file file,
                                                      read_options const& options,
                                                      std::vector<trace_reader> const& readers) {
    read_window bytes{text, trace_file::head_bytes};
    file.head = bytes.peek(trace_file::head_bytes).substr(0, trace_file::head_bytes);
    auto const reader = reader_of(file, readers).value_or(chrome_reader());
    auto traces = reader.read(file, bytes, options);
    for (std::size_t place = 0; place < traces.size(); ++place) {
        traces[place].format = reader.name;
        traces[place].process = place;
    }
    return traces;
}

RUNLENS_INLINE void throw_only_a_part(std::string const& name) {
    throw error{error_code::wrong_format,
                "it is only a part of a trace; give the main file, or the folder",
                {.file = name}};
}

RUNLENS_INLINE trace only_trace(std::vector<trace> traces, std::string const& name) {
    if (traces.empty()) {
        throw_only_a_part(name);
    }
    if (traces.size() > 1) {
        throw error{error_code::invalid_argument,
                    "it holds " + std::to_string(traces.size()) +
                        " processes, which must be read as a job",
                    {.file = name}};
    }
    return std::move(traces.front());
}

} // namespace runlens::detail
