#pragma once

// Each target feeds bytes to one parser, and runs what follows it on the result. Throwing a
// `runlens::error` is a clean refusal; any other exception, or a broken `require`, is a finding.

#include <stdexcept>
#include <string_view>

namespace fuzz {

void trace(std::string_view bytes); ///< JSON traces and XPlane profiles, told apart by content.
void names(std::string_view bytes);
void events(std::string_view bytes);
void json_lines(std::string_view bytes);
void csv(std::string_view bytes);
void yaml(std::string_view bytes); ///< The first line is an override, and the rest a document.
void rank_table(std::string_view bytes);
void record(std::string_view bytes);

inline void require(bool holds, char const* promise) {
    if (!holds) {
        throw std::logic_error{promise};
    }
}

} // namespace fuzz
