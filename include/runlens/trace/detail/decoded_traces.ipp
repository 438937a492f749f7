#pragma once

#include <runlens/core/error.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>
#include <runlens/trace/readers/detail/chrome/not_chrome_json.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::vector<own_format> own_formats_of(std::vector<trace_reader> const& readers) {
    std::vector<own_format> formats;
    formats.reserve(readers.size());
    for (auto const& reader : readers) {
        formats.push_back({reader.recognises, reader.usual_suffix});
    }
    return formats;
}

inline trace_reader reader_for(file_identity const& identity,
                               std::vector<trace_reader> const& readers) {
    if (identity.kind == file_kind::own_format) {
        return readers.at(identity.own_index);
    }
    auto const found =
        std::ranges::find_if(readers, [name = row_of(identity.kind).reader](auto const& reader) {
            return !reader.recognises && reader.name == name;
        });
    return found == readers.end() ? chrome_reader() : *found;
}

RUNLENS_INLINE std::vector<trace> read_decoded_traces(read_window& bytes, trace_file const& file,
                                                      file_identity const& identity,
                                                      read_options const& options,
                                                      std::vector<trace_reader> const& readers) {
    auto const row = row_of(identity.kind);
    if (row.content == file_content::trace && row.reader.empty()) {
        return {};
    }
    auto const reader = reader_for(identity, readers);
    std::vector<trace> traces;
    try {
        traces = reader.read(file, bytes, options);
    } catch (not_chrome_json const&) {
        if (row.content == file_content::trace) {
            throw;
        }
        throw error{
            error_code::wrong_format, why_not(identity.kind, "a trace"), {.file = file.name}};
    }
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
