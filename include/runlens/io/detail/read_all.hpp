#pragma once

// Reads a source whole, up to a limit.

#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>

#include <cstddef>
#include <string>

namespace runlens::detail {

inline std::string read_all(byte_source& source, char const* limit_name, std::size_t limit,
                            std::string const& file) {
    constexpr std::size_t step = std::size_t{64} << 10U;
    std::string bytes;
    while (true) {
        auto const size = bytes.size();
        if (size > limit) {
            throw_past_limit(limit_name, limit, {.file = file});
        }
        bytes.resize(size + step);
        auto const count = source.read({&bytes[size], step});
        bytes.resize(size + count);
        if (count == 0) {
            return bytes;
        }
    }
}

} // namespace runlens::detail
