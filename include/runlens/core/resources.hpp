#pragma once

/// @file
/// The cores and memory that this process may use.

#include <runlens/core/detail/build_mode.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace runlens {

/// What a process may use, which can be less than the machine has.
struct resources {
    std::size_t cores = 1; ///< At least 1. A fractional quota is rounded up.
    /// This much more can be allocated; it is unknown if the system does not say.
    std::optional<std::uint64_t> available_memory_bytes{};
};

namespace detail {

/// Reads proc/ and sys/ below `root`.
resources resources_under(std::filesystem::path const& root, std::size_t cores);

} // namespace detail

/// What this process may use now, within its CPU affinity, its cgroup limits and its `ulimit`.
resources usable_resources();

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/core/resources.ipp>
#endif
