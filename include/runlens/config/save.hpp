#pragma once

/// @file
/// Writes configs and structs as JSON, YAML or TOML. It needs no library but Boost.

#include <runlens/config/config.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/binding/absent_fields.hpp>
#include <runlens/format/file_format.hpp>
#include <runlens/format/json.hpp>
#include <runlens/format/to_value.hpp>
#include <runlens/io/atomic_file.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace runlens {

/// These options choose the format, and what to do when it cannot hold a value.
struct save_options {
    /// By default, that of the file's extension.
    std::optional<file_format> format{};
    /// What cannot be kept (null in TOML, a struct's NaN in JSON) is an error. With this it is a
    /// diagnostic, and the value is left out or written as null.
    bool allow_loss = false;
    /// Makes the first diagnostic an error, before anything is written.
    bool strict = false;
};

/// A document and what was lost in writing it.
struct serialized {
    std::string text{}; ///< UTF-8, ready to be written to a file.
    /// The values and comments that the text lacks.
    std::vector<diagnostic> diagnostics{};
};

namespace detail {

serialized serialize_config(config const& settings, file_format format, save_options const& options,
                            bool whole_file);

template <class T>
config config_for(T const& object, file_format format) {
    if constexpr (std::is_same_v<T, config>) {
        return object;
    } else {
        auto value = runlens::to_value(object);
        if (format == file_format::toml) {
            drop_absent_fields_of_new<T>(value);
        }
        return config{value};
    }
}

} // namespace detail

/// A config or a struct as text. In the format that it was read from, a config is its own text
/// with only the changes made. TOML leaves out a struct's empty optionals.
template <class T>
serialized serialize(T const& object, file_format format, save_options const& options = {}) {
    return detail::serialize_config(detail::config_for(object, format), format, options, false);
}

/// Writes `serialize(object)` atomically, and returns its diagnostics. A config that is one of a
/// YAML file's documents is saved with the others around it.
template <class T>
std::vector<diagnostic> save(std::filesystem::path const& path, T const& object,
                             save_options const& options = {}) {
    auto const format = options.format ? *options.format : format_of(path);
    auto const out =
        detail::serialize_config(detail::config_for(object, format), format, options, true);
    write_file(path, out.text);
    return out.diagnostics;
}

/// hyper_parallel's form: saves `FOLDER/config_NAME.yaml`, and returns that path.
template <class T>
std::filesystem::path dump(T const& object, std::string_view name,
                           std::filesystem::path const& folder) {
    if (detail::contains(name, "/")) {
        throw error{error_code::invalid_argument,
                    "the name of a dump may not hold a /: " + std::string{name}};
    }
    auto path = folder / ("config_" + std::string{name} + ".yaml");
    runlens::save(path, object, {.strict = true});
    return path;
}

} // namespace runlens

#if !defined(RUNLENS_SEPARATE_COMPILATION)
#include <runlens/config/save.ipp>
#endif
