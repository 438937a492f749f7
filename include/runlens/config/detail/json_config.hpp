#pragma once

// JSON alone, for files that are always JSON. It is the same in every build.

#include <runlens/config/config.hpp>
#include <runlens/config/detail/config_state.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/detail/source_text.hpp>

#include <filesystem>

namespace runlens::detail {

config_state read_json_config(source_text const& source, limits const& bounds);

config load_json(std::filesystem::path const& path, limits const& bounds);

} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/detail/json_config.ipp>
#endif
