#pragma once

#include <runlens/core/error.hpp>

#include <string>

namespace runlens::detail {

/// Why a file cannot be used. Each text is one line.
struct file_failure {
    std::string message{};
    std::string reason{}; ///< The same, less the file's name.
};

inline file_failure failure_of(error const& failure) {
    auto const first_line = [](std::string const& text) { return text.substr(0, text.find('\n')); };
    auto const line = failure.where().line.value_or(0);
    return {first_line(failure.what()),
            (line > 0 ? "line " + std::to_string(line) + ": " : "") + first_line(failure.reason())};
}

} // namespace runlens::detail
