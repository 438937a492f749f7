#pragma once

#include <runlens/core/detail/memory_caps.hpp>
#include <runlens/discover/detail/identify.hpp>
#include <runlens/io/decoded_source.hpp>
#include <runlens/io/detail/decoder.hpp>
#include <runlens/io/detail/read_window.hpp>
#include <runlens/trace/detail/decoded_traces.hpp>
#include <runlens/trace/read_trace.hpp>
#include <runlens/trace/readers/all_readers.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace runlens {
namespace detail {

inline std::vector<trace> read_raw_traces(byte_source& bytes, trace_file const& file,
                                          read_options const& options,
                                          std::vector<trace_reader> const& readers,
                                          decoder decode) {
    return within_memory(file.name, [&] {
        auto const text = decode(bytes, file.name, options.limits);
        read_window window{*text, trace_file::head_bytes};
        auto const opened = with_head(file, window);
        return read_decoded_traces(
            window, opened, identify(opened, window, own_formats_of(readers)), options, readers);
    });
}

} // namespace detail

inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE trace read_trace(byte_source& bytes, std::string const& name,
                                read_options const& options,
                                std::vector<trace_reader> const& readers) {
    return detail::only_trace(detail::read_raw_traces(bytes, {name}, options, all_readers(readers),
                                                      detail::decode_with<decoded_source>),
                              name);
}

RUNLENS_INLINE std::vector<trace> read_traces(std::filesystem::path const& path,
                                              read_options const& options,
                                              std::vector<trace_reader> const& readers) {
    file_source bytes{path};
    return detail::read_raw_traces(bytes, detail::file_at(path), options, all_readers(readers),
                                   detail::decode_with<decoded_source>);
}

RUNLENS_INLINE trace read_trace(std::filesystem::path const& path, read_options const& options,
                                std::vector<trace_reader> const& readers) {
    return detail::only_trace(read_traces(path, options, readers), detail::file_at(path).name);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
