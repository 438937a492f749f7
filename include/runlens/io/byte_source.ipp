#pragma once

#include <runlens/core/path.hpp>
#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/file_errors.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <span>

namespace runlens {

RUNLENS_INLINE std::size_t memory_source::read(std::span<char> buffer) {
    auto const count = rest_.copy(buffer.data(), buffer.size());
    rest_.remove_prefix(count);
    return count;
}

RUNLENS_INLINE file_source::file_source(std::filesystem::path const& path)
    : name_{detail::input_name(path)} {
    auto const expanded = detail::expand_home(path);
    descriptor_ =
        path == "-" ? ::dup(STDIN_FILENO) : ::open(expanded.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) {
        detail::throw_errno("cannot open", name_);
    }
}

RUNLENS_INLINE std::size_t file_source::read(std::span<char> buffer) {
    while (true) {
        if (auto const count = ::read(descriptor_, buffer.data(), buffer.size()); count >= 0) {
            return static_cast<std::size_t>(count);
        }
        if (errno != EINTR) {
            detail::throw_errno("cannot read", name_);
        }
    }
}

} // namespace runlens
