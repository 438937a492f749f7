#pragma once

#include <runlens/config/detail/config_state.hpp>
#include <runlens/config/detail/config_text.hpp>
#include <runlens/config/detail/json_config.hpp>
#include <runlens/config/load.hpp>
#include <runlens/core/detail/ascii.hpp>
#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/json/json_editor.hpp>
#include <runlens/format/detail/source_text.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/read_file.hpp>

#if defined(RUNLENS_WITH_YAML)
#include <runlens/config/detail/yaml_config.hpp>
#endif
#if RUNLENS_DETAIL_TOML
#include <runlens/format/detail/toml/toml_editor.hpp>
#endif

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace runlens {
inline namespace RUNLENS_DETAIL_FEATURES {

RUNLENS_INLINE config parse_config(std::string_view bytes, file_format format,
                                   load_options const& options, std::string const& name) {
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
#if RUNLENS_DETAIL_TOML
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

RUNLENS_INLINE config load_config(std::filesystem::path const& path, load_options const& options) {
    auto const bytes = read_file(path, options.limits);
    return parse_config(bytes, options.format ? *options.format : format_of(path), options,
                        detail::input_name(path));
}

} // namespace RUNLENS_DETAIL_FEATURES
} // namespace runlens
