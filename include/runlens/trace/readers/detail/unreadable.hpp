#pragma once

// Formats that are known and cannot be read, so that the user learns what to do with them.

#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/error.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

/// In a build without SQLite.
inline trace_reader database_refuser() {
    auto const refuse = [](trace_file const& file, byte_source&,
                           read_options const&) -> std::vector<trace> {
        throw_without_sqlite(file.name);
    };
    return {.name = "sqlite", .read = refuse};
}

/// In quotes, unless a shell would leave it as it is.
inline std::string as_shell_word(std::string_view text) {
    auto const is_plain = [](char c) { return is_identifier_char(c) || contains("./-+", {&c, 1}); };
    std::string word;
    for (char const c : text) {
        word += c == '\'' ? "'\\''" : std::string{c};
    }
    return std::all_of(text.begin(), text.end(), is_plain) ? word : '\'' + word + '\'';
}

inline trace_reader nsight_report_refuser() {
    auto const refuse = [](trace_file const& file, byte_source&,
                           read_options const&) -> std::vector<trace> {
        throw error{error_code::unsupported,
                    "Nsight's own format is closed; read what this makes of it: nsys export --type "
                    "sqlite " +
                        as_shell_word(file.path ? file.name : "REPORT.nsys-rep"),
                    {.file = file.name}};
    };
    return {.name = "nsys-rep", .read = refuse};
}

} // namespace runlens::detail
