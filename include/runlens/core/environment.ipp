#pragma once

#include <runlens/core/environment.hpp>

#include <unistd.h>

#include <string_view>

namespace runlens {

RUNLENS_INLINE environment process_environment() {
    environment variables;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        std::string_view const text = *entry;
        if (auto const equals = text.find('='); equals != std::string_view::npos) {
            variables.emplace(text.substr(0, equals), text.substr(equals + 1));
        }
    }
    return variables;
}

} // namespace runlens
