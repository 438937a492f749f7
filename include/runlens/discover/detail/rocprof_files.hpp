#pragma once

// The names of rocprofv3's CSV files, and of their columns.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/discover/file_head.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

namespace runlens::detail {

inline constexpr std::string_view rocprof_main_part = "kernel_trace";
inline constexpr auto rocprof_other_parts = std::to_array<std::string_view>(
    {"agent_info", "memory_copy_trace", "hip_api_trace", "marker_api_trace", "rccl_api_trace",
     "regions_trace"}); // `rocpd convert` puts all calls and markers in the last.

/// The file of another part of the same recording, if `file` is named as `own_part` and that is
/// there.
inline std::optional<std::filesystem::path>
rocprof_part(file_head const& file, std::string_view own_part, std::string_view other_part) {
    auto const name = file.path ? file.path->filename().string() : "";
    auto const at = name.rfind(std::string{own_part} + ".csv");
    for (auto const* const extension : {".csv", ".csv.gz", ".csv.zst"}) {
        std::error_code ignored;
        auto const path = file.path.value_or("").replace_filename(
            name.substr(0, at).append(other_part) + extension);
        if (at != std::string::npos && std::filesystem::is_regular_file(path, ignored)) {
            return path;
        }
    }
    return std::nullopt;
}

/// `Kernel_Name` and `Kernel name` both give `kernel_name`.
inline std::string column_name_of(std::string_view text) {
    auto name = to_lower(text);
    std::ranges::replace(name, ' ', '_');
    return name;
}

/// How many of `columns` the line names.
inline std::size_t count_columns(std::string_view line, word_list columns) {
    auto const lower = column_name_of(line);
    return static_cast<std::size_t>(std::ranges::count_if(
        columns, [&](std::string_view name) { return contains(lower, name); }));
}

/// The first line of `head` that names `least` of these columns; empty if none does. A spreadsheet
/// may have put a title above it.
inline std::string_view header_with(std::string_view head, word_list columns, std::size_t least) {
    constexpr int most_lines = 40;
    for (int count = 0; count < most_lines && !head.empty(); ++count) {
        auto const line = head.substr(0, head.find_first_of("\r\n"));
        if (count_columns(line, columns) >= least) {
            return line;
        }
        head.remove_prefix(std::min(line.size() + 1, head.size()));
    }
    return {};
}

} // namespace runlens::detail
