#pragma once

#include <runlens/core/diagnostic.hpp>
#include <runlens/core/error.hpp>

#include <string>
#include <vector>

namespace runlens {

RUNLENS_INLINE std::string to_string(diagnostic const& found) {
    return found.message + (found.count == 1 ? "" : " (" + std::to_string(found.count) + " times)");
}

RUNLENS_INLINE void throw_if_any(std::vector<diagnostic> const& diagnostics) {
    if (!diagnostics.empty()) {
        auto const& first = diagnostics.front();
        throw error{error_code::strict, to_string(first) + " [" + first.code + ", strict mode]"};
    }
}

} // namespace runlens
