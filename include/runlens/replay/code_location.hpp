#pragma once

/// @file
/// A place in the user's own code.

#include <runlens/core/detail/build_mode.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace runlens {

/// The first three need a trace that was recorded `with_stack`.
struct code_location {
    std::optional<std::string> module{}; ///< The innermost of the model's modules.
    std::optional<std::string> file{};   ///< That of the innermost function that no library has.
    std::optional<std::int64_t> line{};  ///< PyTorch gives the line on which that function starts.
    std::optional<std::string> range{};  ///< The innermost that the program named, steps aside.
};

} // namespace runlens
