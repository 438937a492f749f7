#pragma once

/// @file
/// All that runlens looks at to say what a file is.

#include <runlens/core/detail/build_mode.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace runlens {

/// A file's name and first bytes.
struct file_head {
    /// A format must be recognised from this much of a file.
    static constexpr std::size_t head_bytes = std::size_t{32} << 10U;

    std::string name{}; ///< For messages.
    /// For a reader that opens the file, or others beside it, itself. A stream has none.
    std::optional<std::filesystem::path> path{};
    std::string head{}; ///< The file's first `head_bytes`, after decompression.
};

} // namespace runlens
