#pragma once

#include <runlens/io/byte_source.hpp>
#include <runlens/trace/detail/trace_draft.hpp>
#include <runlens/trace/read_options.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_builder.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_document.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_parts.hpp>
#include <runlens/trace/readers/detail/chrome/chrome_reader.hpp>
#include <runlens/trace/trace.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::optional<std::int64_t> rank_stated_at_start(trace_file const& file) {
    trace_draft draft{{.source = file.name}, {}};
    chrome_builder events{draft};
    memory_source head{file.head};
    chrome_document{head, {}, draft.log, events}.read_until(0);
    return draft.store.rank;
}

inline std::vector<trace> read_chrome_trace(trace_file const& file, byte_source& bytes,
                                            read_options const& options) {
    std::vector<trace> traces;
    traces.push_back(read_in_parts(file, bytes, options, divide_file(file, options.threads)));
    return traces;
}

RUNLENS_INLINE trace_reader chrome_reader() {
    return {.name = std::string{chrome_format}, .read = read_chrome_trace};
}

} // namespace runlens::detail
