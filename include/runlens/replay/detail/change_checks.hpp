#pragma once

// Refuses a change that cannot be replayed.

#include <runlens/core/detail/fmt.hpp>
#include <runlens/core/error.hpp>

#include <string_view>

namespace runlens::detail {

[[noreturn]] inline void refuse_change(std::string_view text, std::string_view why) {
    throw error{error_code::invalid_argument, fmt::format("the change '{}': {}", text, why)};
}

inline bool is_usable_factor(double factor) {
    constexpr double greatest_factor = 1e6;
    return factor >= 0 && factor <= greatest_factor;
}

inline constexpr std::string_view factor_advice =
    "expected a factor on its time, from 0 to a million: 0.5 is twice as fast";

} // namespace runlens::detail
