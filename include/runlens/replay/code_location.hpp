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
    /// That function's first. Unknown if the function was running when the profiler started.
    std::optional<std::int64_t> line{};
    std::optional<std::string> range{};    ///< The innermost that the program named, steps aside.
    std::optional<std::string> function{}; ///< That function's name; `<module>` for a top level.
};

} // namespace runlens
