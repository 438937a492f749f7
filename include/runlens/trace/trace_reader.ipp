#pragma once

#include <runlens/io/detail/read_all.hpp>
#include <runlens/trace/trace_reader.hpp>

#include <string>

namespace runlens {

RUNLENS_INLINE std::string read_whole(byte_source& bytes, trace_file const& file,
                                      limits const& bounds) {
    return detail::read_all(bytes, "profile_bytes", bounds.profile_bytes, file.name);
}

} // namespace runlens
