#pragma once

#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/detail/read_all.hpp>
#include <runlens/io/read_file.hpp>

#include <filesystem>
#include <string>

namespace runlens {

RUNLENS_INLINE std::string read_file(std::filesystem::path const& path, limits const& bounds) {
    file_source source{path};
    return detail::read_all(source, "config_bytes", bounds.config_bytes, detail::input_name(path));
}

} // namespace runlens
