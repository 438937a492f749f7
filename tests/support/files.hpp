#pragma once

#include <runlens/io/byte_source.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace test {

/// A folder that is removed with all that it holds.
class scratch_folder {
public:
    scratch_folder();
    scratch_folder(scratch_folder const&) = delete;
    scratch_folder& operator=(scratch_folder const&) = delete;
    ~scratch_folder();

    [[nodiscard]] std::filesystem::path const& path() const { return path_; }

    /// Makes the folders on the way too.
    std::filesystem::path write(std::filesystem::path const& name, std::string_view bytes);

private:
    std::filesystem::path path_;
};

/// Sets an environment variable, or removes it, until the end of the scope.
class scoped_variable {
public:
    scoped_variable(char const* name, std::optional<std::string> const& value);
    scoped_variable(scoped_variable const&) = delete;
    scoped_variable& operator=(scoped_variable const&) = delete;
    ~scoped_variable();

private:
    char const* name_;
    std::optional<std::string> before_;
};

/// Gives `first` bytes on the first read and at most `later` on each one after it.
class chunked_source final : public runlens::byte_source {
public:
    chunked_source(std::string_view bytes, std::size_t first, std::size_t later)
        : bytes_{bytes}, next_{first}, later_{later} {}

    std::size_t read(std::span<char> buffer) override {
        return bytes_.read(buffer.first(std::min(buffer.size(), std::exchange(next_, later_))));
    }

private:
    runlens::memory_source bytes_;
    std::size_t next_;
    std::size_t later_;
};

/// One member, with a file name in its header.
std::string gzip(std::string_view bytes);

std::string read_file(std::filesystem::path const& path);

/// `text` must be UTF-8 with no character above U+FFFF. The result starts with a byte order mark.
std::string utf16(std::string_view text, bool big_endian = false);

} // namespace test
