#pragma once

/// @file
/// Reads configs. JSON needs only Boost. TOML needs toml++ on the include path, and is not
/// available in .cu files. YAML needs RUNLENS_WITH_YAML and libyaml, which the Meson dependency
/// provides.

#include <runlens/config/config.hpp>
#include <runlens/config/detail/json_config.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/core/limits.hpp>
#include <runlens/format/binding.hpp>
#include <runlens/format/detail/json/json_editor.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/format/file_format.hpp>
#include <runlens/io/read_file.hpp>

#if defined(RUNLENS_WITH_YAML)
#include <runlens/config/detail/yaml_config.hpp>
#endif
#if __has_include(<toml++/toml.h>) && !defined(__CUDACC__) && !defined(RUNLENS_WITHOUT_TOML)
#define RUNLENS_DETAIL_TOML
#include <runlens/format/detail/toml/toml_editor.hpp>
#endif

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

// Whatever depends on the formats at hand lives in this inline namespace, so that a .cu file and a
// .cpp file can share a program without one function having two bodies.
#if defined(RUNLENS_WITH_YAML) && defined(RUNLENS_DETAIL_TOML)
#define RUNLENS_DETAIL_FORMATS with_yaml_toml
#elif defined(RUNLENS_WITH_YAML)
#define RUNLENS_DETAIL_FORMATS with_yaml
#elif defined(RUNLENS_DETAIL_TOML)
#define RUNLENS_DETAIL_FORMATS with_toml
#else
#define RUNLENS_DETAIL_FORMATS with_json_only
#endif

namespace runlens {

/// These options say how a config's text is read.
struct load_options {
    /// By default, that of the file's extension.
    std::optional<file_format> format{};
    /// Which of a YAML file's documents, from 0. Several are an error unless one is chosen.
    std::optional<std::size_t> document{};
    /// Makes the first diagnostic an error.
    bool strict = false;
    runlens::limits limits{}; ///< They bound its size, its nesting and what its aliases expand to.
};

inline namespace RUNLENS_DETAIL_FORMATS {

/// Reads UTF-8 or UTF-16 text. Empty text is an empty mapping. `name` is for messages.
inline config parse_config(std::string_view bytes, file_format format,
                           load_options const& options = {}, std::string const& name = "<text>") {
    if (bytes.size() > options.limits.config_bytes) {
        detail::throw_past_limit("config_bytes", options.limits.config_bytes, {.file = name});
    }
    if (format != file_format::yaml && options.document.value_or(0) > 0) {
        throw error{
            error_code::invalid_argument, "only YAML holds more than one document", {.file = name}};
    }
    auto const text = detail::to_plain_utf8(bytes);
    detail::source_text const source{text, std::make_shared<std::string const>(name)};
    require_utf8(source);

    config result;
    auto& state = detail::config_access::state(result);
    if (format == file_format::json) {
        state = read_json_config(source, options.limits);
        state.source = std::make_shared<detail::config_text const>(
            detail::config_text{format, detail::plan_json_edits, text, options.limits});
    } else if (format == file_format::yaml) {
#if defined(RUNLENS_WITH_YAML)
        state = read_yaml_config(source, options.document, options.limits);
#else
        throw error{error_code::unsupported,
                    "this build cannot read YAML; compile with -DRUNLENS_WITH_YAML and link -lyaml",
                    {.file = name}};
#endif
    } else {
#if defined(RUNLENS_DETAIL_TOML)
        state.tree = read_toml(source, options.limits);
        state.source = std::make_shared<detail::config_text const>(
            detail::config_text{format, detail::plan_toml_edits, text, options.limits});
#else
        throw error{error_code::unsupported,
                    "this build cannot read TOML; that takes toml++, in a file that is not a .cu",
                    {.file = name}};
#endif
    }
    if (detail::trim(text).empty()) {
        state.source = nullptr;
    }
    if (options.strict) {
        throw_if_any(result.diagnostics());
    }
    return result;
}

/// The path `-` is standard input.
inline config load_config(std::filesystem::path const& path, load_options const& options = {}) {
    auto const bytes = read_file(path, options.limits);
    return parse_config(bytes, options.format ? *options.format : format_of(path), options,
                        detail::input_name(path));
}

/// `load_config(path).as<T>()`. A struct has no place for diagnostics, so they are errors here; to
/// accept a file that has some, use `load_config`.
template <class T>
T load(std::filesystem::path const& path, bind_options binding = {}, load_options options = {}) {
    options.strict = true;
    return load_config(path, options).as<T>(binding);
}

} // namespace RUNLENS_DETAIL_FORMATS
} // namespace runlens
