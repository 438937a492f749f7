#pragma once

#include <runlens/io/byte_source.hpp>
#include <runlens/io/detail/file_errors.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <span>

namespace runlens::detail {

/// A regular file from some byte on.
class file_tail final : public byte_source {
public:
    file_tail(std::filesystem::path const& path, std::uint64_t offset)
        : name_{path.string()}, file_{path, std::ios::binary} {
        if (!file_.seekg(static_cast<std::streamoff>(offset))) {
            throw_errno("cannot open", name_);
        }
    }

    std::size_t read(std::span<char> buffer) override {
        if (file_.read(buffer.data(), std::ssize(buffer)).bad()) {
            throw_errno("cannot read", name_);
        }
        return static_cast<std::size_t>(file_.gcount());
    }

private:
    std::string name_;
    std::ifstream file_;
};

} // namespace runlens::detail
