#pragma once

/// @file
/// Ascend's rank tables (hccl.json), versions 0.1, 1.0, 1.2 and 2.0.

#include <runlens/config/config.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/device/device_registry.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace runlens {

/// A table of any version in one form.
struct rank_table {
    std::string version{};                 ///< As the file states it, else as its shape implies.
    device_registry registry{};            ///< A record for each device that the table lists.
    std::vector<diagnostic> diagnostics{}; ///< These include the registry's.
};

/// From a table that is already a tree, such as the JSON inside a Kubernetes ConfigMap.
rank_table read_rank_table(config const& table);

/// A table whose status is `initializing` throws an `error` with the code `not_ready`.
rank_table load_rank_table(std::filesystem::path const& path, limits const& bounds = {});

/// Finds each `device_ip` that is neither IPv4 nor IPv6. Loading does not, as published tables mask
/// their addresses.
std::vector<diagnostic> check_addresses(device_registry const& registry);

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/device/rank_table.ipp>
#endif
