#pragma once

/// @file
/// Readers take their bytes from these sources.

#include <runlens/core/detail/build_mode.hpp>

#include <unistd.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace runlens {

/// Why a compressed stream ended badly. The bytes before the fault have been delivered.
enum class stream_fault {
    truncated,    ///< The input ended in the middle of the stream.
    corrupt,      ///< The stream could not be decoded, or failed its checksum.
    trailing_data ///< The stream was whole, and something else followed it.
};

/// Bytes that are read once, from front to back.
class byte_source {
public:
    /// @{
    /// @brief A source is used through a reference or a pointer, and is never copied.
    byte_source() = default;
    byte_source(byte_source const&) = delete;
    byte_source& operator=(byte_source const&) = delete;
    virtual ~byte_source() = default;
    /// @}

    /// Fills the front of `buffer`, which is not empty, and returns how much; 0 only at the end.
    virtual std::size_t read(std::span<char> buffer) = 0;

    /// Meaningful once `read` has returned 0.
    [[nodiscard]] virtual std::optional<stream_fault> fault() const { return std::nullopt; }
};

/// Reads memory that the caller keeps alive.
class memory_source final : public byte_source {
public:
    /// Does not copy the bytes.
    explicit memory_source(std::string_view bytes) : rest_{bytes} {}

    RUNLENS_INLINE std::size_t read(std::span<char> buffer) override;

private:
    std::string_view rest_;
};

/// Reads a file or a pipe; the path `-` is standard input.
class file_source final : public byte_source {
public:
    /// Expands a leading `~`. Throws an `error` if the file cannot be opened.
    explicit file_source(std::filesystem::path const& path);

    /// Closes the file, but leaves standard input open.
    ~file_source() override { ::close(descriptor_); }

    RUNLENS_INLINE std::size_t read(std::span<char> buffer) override;

private:
    std::string name_;
    int descriptor_ = -1;
};

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/io/byte_source.ipp>
#endif
