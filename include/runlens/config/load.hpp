#pragma once

/// @file
/// Reads configs. JSON needs only Boost. TOML needs toml++ on the include path, and is not
/// available in .cu files. YAML needs RUNLENS_WITH_YAML and libyaml, which the Meson dependency
/// provides.

#include <runlens/config/config.hpp>
#include <runlens/core/detail/build_mode.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/binding.hpp>
#include <runlens/format/file_format.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace runlens {

/// These options say how a config's text is read.
struct load_options {
    /// By default, that of the file's extension.
    std::optional<file_format> format{};
    /// Which of a YAML file's documents, from 0. Several are an error unless one is chosen.
    std::optional<std::size_t> document{};
    /// Makes the first diagnostic an error.
    bool strict = false;
    runlens::limits
        limits{}; ///< Bounds on the file's size, its nesting and what its aliases expand to.
};

inline namespace RUNLENS_DETAIL_FEATURES {

/// Reads UTF-8 or UTF-16 text. Empty text is an empty mapping. `name` is for messages.
config parse_config(std::string_view bytes, file_format format, load_options const& options = {},
                    std::string const& name = "<text>");

/// The path `-` is standard input.
config load_config(std::filesystem::path const& path, load_options const& options = {});

/// `load_config(path).as<T>()`. A struct has no place for diagnostics, so they are errors here; to
/// accept a file that has some, use `load_config`.
template <class T>
T load(std::filesystem::path const& path, bind_options binding = {}, load_options options = {}) {
    options.strict = true;
    return load_config(path, options).as<T>(binding);
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/load.ipp>
#endif
