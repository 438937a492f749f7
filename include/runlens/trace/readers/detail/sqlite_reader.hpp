#pragma once

// Nsight Systems' SQLite export, and rocprofv3's rocpd database. It needs libsqlite3, and is among
// the readers where RUNLENS_WITH_SQLITE is defined.

#include <runlens/trace/readers/detail/nsight/nsight_tables.hpp>
#include <runlens/trace/readers/detail/rocprof/rocpd_tables.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <utility>
#include <vector>

namespace runlens::detail {

inline std::vector<trace> read_database(trace_file const& file, byte_source& bytes,
                                        read_options const& options) {
    database source{file.name, file.path, bytes, options.limits};
    process_traces processes{file.name, options};
    auto const suffixes = rocpd_suffixes(source);
    for (auto const& suffix : suffixes) {
        rocpd_tables{source, processes, suffix}.read();
    }
    if (suffixes.empty() && !is_nsight_export(source)) {
        source.refuse("it is a SQLite database, but neither an export of Nsight Systems nor "
                      "rocprofv3's rocpd");
    }
    if (suffixes.empty()) {
        nsight_tables{source, processes, options}.read();
    }
    if (source.has_unread_log()) {
        for (auto& [key, process] : processes.all()) {
            process.builder.draft().log.note(trace_fault::log_not_read);
        }
    }
    return std::move(processes).finish();
}

inline trace_reader sqlite_reader() {
    return {.name = "sqlite", .read = read_database};
}

} // namespace runlens::detail
