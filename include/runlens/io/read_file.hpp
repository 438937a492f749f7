#pragma once

#include <runlens/core/limits.hpp>
#include <runlens/io/byte_source.hpp>

#include <cstddef>
#include <filesystem>
#include <string>

namespace runlens {

/// All the bytes of a file, up to `limits::config_bytes`. The path `-` is standard input.
inline std::string read_file(std::filesystem::path const& path, limits const& bounds = {}) {
    constexpr std::size_t step = std::size_t{64} << 10U;
    file_source source{path};
    std::string bytes;
    for (std::size_t count = step; count > 0;) {
        auto const size = bytes.size();
        if (size > bounds.config_bytes) {
            detail::throw_past_limit("config_bytes", bounds.config_bytes,
                                     {.file = detail::input_name(path)});
        }
        bytes.resize(size + step);
        count = source.read({&bytes[size], step});
        bytes.resize(size + count);
    }
    return bytes;
}

} // namespace runlens
