#pragma once

#include <runlens/config/lenient_view.hpp>
#include <runlens/core/diagnostic_code.hpp>

#include <algorithm>
#include <string>

namespace runlens {

RUNLENS_INLINE void lenient_view::note(std::string const& message) {
    auto const known = std::find_if(diagnostics_.begin(), diagnostics_.end(),
                                    [&](auto const& found) { return found.message == message; });
    if (known != diagnostics_.end()) {
        ++known->count;
    } else {
        diagnostics_.push_back({diagnostic_code::key_missing, message});
    }
}

} // namespace runlens
