#pragma once

#include <runlens/config/detail/json_config.hpp>
#include <runlens/format/detail/document.hpp>
#include <runlens/format/detail/json/json_reader.hpp>
#include <runlens/io/detail/file_errors.hpp>
#include <runlens/io/read_file.hpp>

#include <filesystem>
#include <memory>
#include <string>

namespace runlens::detail {

RUNLENS_INLINE config_state read_json_config(source_text const& source, limits const& bounds) {
    config_state state;
    state.tree = read_json(source, bounds, state.diagnostics);
    return state;
}

RUNLENS_INLINE config load_json(std::filesystem::path const& path, limits const& bounds) {
    auto const text = to_plain_utf8(read_file(path, bounds));
    source_text const source{text, std::make_shared<std::string const>(input_name(path))};
    require_utf8(source);
    config result;
    config_access::state(result) = read_json_config(source, bounds);
    return result;
}

} // namespace runlens::detail
