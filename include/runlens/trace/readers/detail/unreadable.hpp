#pragma once

// Tells the user of a build without SQLite what it lacks.

#include <runlens/core/error.hpp>
#include <runlens/io/detail/sqlite_magic.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <string>
#include <utility>
#include <vector>

namespace runlens::detail {

inline trace_reader database_refuser(std::string name) {
    auto const refuse = [](trace_file const& file, byte_source&,
                           read_options const&) -> std::vector<trace> {
        throw_without_sqlite(file.name);
    };
    return {.name = std::move(name), .read = refuse};
}

} // namespace runlens::detail
