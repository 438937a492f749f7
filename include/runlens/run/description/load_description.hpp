#pragma once

/// @file
/// Reads the run descriptions that runlens and Ludwig save.

#include <runlens/config/config.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/run/description/run_description.hpp>

#include <filesystem>

namespace runlens {
namespace detail {

/// Throws for a record that a later release wrote, rather than read it in part.
void require_known_schema(config const& record, int newest);

} // namespace detail

/// Reads a description that runlens or Ludwig wrote. Ludwig's `ludwig_version`, `torch_version` and
/// the like go under `frameworks`, and keys that have no field under `extra`.
run_description read_description(config const& record);

/// From a JSON file. For one saved as YAML or TOML, use `read_description(load_config(path))`.
run_description load_description(std::filesystem::path const& path, limits const& bounds = {});

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/run/description/load_description.ipp>
#endif
