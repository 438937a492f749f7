#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/report/detail/cells.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace runlens::detail {

/// For a reader who does not see standard error.
inline section diagnostics_section(std::vector<diagnostic> const& diagnostics, std::size_t most) {
    section part{"Diagnostics"};
    for (std::size_t i = 0; i < std::min(diagnostics.size(), most); ++i) {
        add_caveats(part, {to_string(diagnostics[i]) + " [" + diagnostics[i].code + ']'});
    }
    if (diagnostics.size() > most) {
        add_paragraph(part, more_rows_text({.rows_left_out = diagnostics.size() - most}));
    }
    return part;
}

} // namespace runlens::detail
