#pragma once

#include <runlens/core/detail/unicode.hpp>
#include <runlens/format/detail/align_columns.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace runlens::detail {

RUNLENS_INLINE std::string align_columns(std::vector<text_row> const& rows,
                                         std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (auto const& row : rows) {
        for (std::size_t i = 0; i < std::min(row.size(), widths.size()); ++i) {
            widths[i] = std::max(widths[i], count_characters(row[i]));
        }
    }
    std::string out;
    for (auto const& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < std::min(row.size(), widths.size()); ++i) {
            std::string const padding(widths[i] - count_characters(row[i]), ' ');
            line += i == 0 ? "" : "  ";
            line += alignment[i] == '>' ? padding + row[i] : row[i] + padding;
        }
        line.erase(line.find_last_not_of(' ') + 1);
        out += line + '\n';
    }
    return out;
}

} // namespace runlens::detail
