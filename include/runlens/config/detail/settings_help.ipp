#pragma once

#include <runlens/config/detail/settings_help.hpp>
#include <runlens/format/detail/align_columns.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::string usage_text(char const* program,
                                      std::vector<setting_help> const& settings) {
    std::vector<text_row> lines{{"", "key", "takes", "default"}};
    for (auto const& [key, takes, by_default] : settings) {
        lines.push_back({"", key, takes, by_default});
    }
    return "Usage: " + std::filesystem::path{program}.filename().string() +
           " [CONFIG FILE]... [KEY=VALUE | --KEY=VALUE | --KEY VALUE]...\n\n" +
           align_columns(lines, "<<<<");
}

} // namespace runlens::detail
