#pragma once

// Lays a command line's config files and overrides over one another.

#include <runlens/config/config.hpp>
#include <runlens/config/load.hpp>
#include <runlens/core/detail/build_mode.hpp>
#include <runlens/core/diagnostic.hpp>

#include <vector>

namespace runlens::detail {

struct given_settings {
    config settings{};
    /// Those of the files. A key that an override adds is checked by binding.
    std::vector<diagnostic> diagnostics{};
};

bool asks_for_help(int argc, char const* const* argv);

inline namespace RUNLENS_DETAIL_FEATURES {

given_settings read_arguments(int argc, char const* const* argv, config const& defaults,
                              load_options const& loading);

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens::detail

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/detail/read_arguments.ipp>
#endif
