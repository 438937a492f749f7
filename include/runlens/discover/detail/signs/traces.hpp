#pragma once

// The signs of profilers' files.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/detail/json_head.hpp>
#include <runlens/discover/detail/own_marks.hpp>
#include <runlens/discover/detail/rocprof_files.hpp>
#include <runlens/discover/detail/signs/clues.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace runlens::detail {

inline bool is_database(file_clues const& clues) {
    return clues.file.head.starts_with(sqlite_magic);
}

inline bool is_nsight_report(file_clues const& clues) {
    return clues.text.starts_with("NVIDIA Tegra Profiler Report") ||
           is_any_of(clues.extension, {".nsys-rep", ".qdrep"});
}

/// The file has no magic number, but it opens with a plane, which opens with its id or its name.
/// Neither tag can occur in JSON.
inline bool is_xplane(file_clues const& clues) {
    std::string_view head = clues.file.head;
    auto const skip_varint = [&] {
        auto const* const last =
            std::find_if(head.begin(), head.end(), [](char c) { return (c & 0x80) == 0; });
        head.remove_prefix(
            std::min(static_cast<std::size_t>(last - head.begin()) + 1, head.size()));
    };
    auto const skip_field = [&](char tag) {
        bool const found = head.starts_with(tag);
        if (found) {
            head.remove_prefix(1);
            skip_varint();
        }
        return found;
    };
    if (!skip_field('\x0A')) {
        return false;
    }
    skip_field('\x08');
    return skip_field('\x12') &&
           starts_with_any_of(head, {"/host:", "/device:", "Host ", "Task Environment"});
}

inline bool is_chrome_trace(file_clues const& clues) {
    auto const& text = clues.text;
    return starts_with_any_of(text, {"{", "["}) &&
           (has_key(text, {"traceEvents", "distributedInfo", "deviceProperties",
                           "baseTimeNanoseconds"}) ||
            (has_key(text, {"ph"}) && has_key(text, {"ts", "pid"})));
}

inline bool is_trace_export(file_clues const& clues) {
    return clues.text.starts_with('{') && has_key(clues.text, {export_mark});
}

inline bool is_rocprof_json(file_clues const& clues) {
    return opens_with_key(clues, {"rocprofiler-sdk-tool"});
}

/// A file that lacks one of the telling columns still counts, so that the error can name that.
inline bool is_rocprof_kernel_trace(file_clues const& clues) {
    if (clues.text.starts_with('{') || clues.text.starts_with('[')) {
        return false;
    }
    word_list const telling{"kernel_name", "agent_id", "kind"};
    auto const header = header_with(clues.text, telling, 2);
    bool const is_of_dispatches =
        count_columns(header, {"dispatch_id", "kernel_id", "kernel_name"}) > 0 ||
        contains(clues.file.name, rocprof_main_part);
    return count_columns(header, telling) == telling.size() ||
           (is_of_dispatches && count_columns(header, {"start_timestamp"}) == 1 &&
            count_columns(header, {"counter_name"}) == 0);
}

inline bool is_other_rocprof_part(file_clues const& clues) {
    return std::ranges::any_of(rocprof_other_parts, [&](std::string_view part) {
        return contains(clues.file.name, part) && rocprof_part(clues.file, part, rocprof_main_part);
    });
}

} // namespace runlens::detail
