#pragma once

#include <runlens/io/byte_source.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/detail/trace_log.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_builder.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_reader.hpp>
#include <runlens/trace/readers/detail/xplane/xplane_schema.hpp>
#include <runlens/trace/trace.hpp>
#include <runlens/trace/trace_builder.hpp>

#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline std::vector<trace> read_xplane(trace_file const& file, byte_source& bytes,
                                      read_options const& options) {
    trace_builder builder{file.name, options};
    xplane_builder{builder}.read(read_whole(bytes, file, options.limits));
    if (bytes.fault() == stream_fault::corrupt) {
        builder.draft().log.note(trace_fault::corrupt_stream);
    } else if (bytes.fault() == stream_fault::truncated) {
        builder.draft().log.note(trace_fault::truncated);
    }
    std::vector<trace> traces;
    traces.push_back(std::move(builder).finish());
    return traces;
}

RUNLENS_INLINE trace_reader xplane_reader() {
    return {.name = std::string{xplane_format}, .read = read_xplane};
}

} // namespace runlens::detail
