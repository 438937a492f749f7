#pragma once

/// @file
/// A program's settings from its command line.

#include <runlens/config/detail/argument_list.hpp>
#include <runlens/config/detail/read_arguments.hpp>
#include <runlens/config/detail/settings_help.hpp>
#include <runlens/config/load.hpp>
#include <runlens/core/diagnostic.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

namespace runlens {

/// What `parse_arguments` made of a command line.
template <class Settings>
struct parsed_arguments {
    /// The defaults, the files and the overrides have been laid over one another.
    Settings settings{};
    /// Not empty if `--help` or `-h` was given. Print it and stop; `settings` are the defaults.
    std::string help{};
    std::vector<diagnostic> diagnostics{}; ///< What was odd in the files.
};

inline namespace RUNLENS_DETAIL_FEATURES {

/// The struct's defaults, then each config file in order, then each override in order. A file is an
/// argument by itself or follows `--config`. An override is `key=value`, `--key=value`, `--key
/// value`, or `--key` for true. Whatever does not fit is thrown as an `error`.
template <class Settings>
parsed_arguments<Settings> parse_arguments(int argc, char const* const* argv,
                                           bind_options binding = {},
                                           load_options const& loading = {}) {
    Settings const defaults{};
    if (detail::asks_for_help(argc, argv)) {
        return {.help = detail::settings_help(argv[0], defaults)};
    }
    auto [settings, diagnostics] = detail::read_arguments(argc, argv, config{defaults}, loading);
    return {settings.template as<Settings>(binding), {}, std::move(diagnostics)};
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
