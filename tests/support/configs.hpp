#pragma once

// The config readers are compiled once, behind these functions.

#include <runlens/config/config.hpp>
#include <runlens/format/file_format.hpp>
#include <runlens/format/json.hpp>

#include <string>
#include <string_view>

namespace test {

/// Messages call the text `case`.
runlens::config parse(std::string_view text, runlens::file_format format);

inline runlens::config yaml(std::string_view text) {
    return parse(text, runlens::file_format::yaml);
}

inline std::string compact(runlens::config const& settings) {
    return runlens::to_json(settings.value(), {.indent = 0});
}

} // namespace test
